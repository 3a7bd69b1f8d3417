# Creates the topics that are missing. Workers wait for them.
apiVersion: batch/v1
kind: Job
metadata:
  name: lootworks-topics
spec:
  # A finished Job cannot be changed, so it is removed before the next apply.
  ttlSecondsAfterFinished: 60
  template:
    spec:
      restartPolicy: OnFailure
      automountServiceAccountToken: false
      enableServiceLinks: false
      securityContext:
        runAsNonRoot: true
        fsGroup: 10001
        seccompProfile: {type: RuntimeDefault}
      containers:
        - name: topics
          image: lootworks
          command: [lootworks, topics, create]
          envFrom:
            - configMapRef: {name: lootworks}
          resources:
            requests: {cpu: 50m, memory: 32Mi}
            limits: {cpu: "1", memory: 128Mi}
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: {drop: [ALL]}
          volumeMounts:
            - {name: secrets, mountPath: /run/secrets/lootworks, readOnly: true}
      volumes:
        - name: secrets
          secret: {secretName: lootworks, defaultMode: 0440}
