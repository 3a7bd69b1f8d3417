# It is a StatefulSet only for the stable names, and stores nothing. A pod that restarts under its
# name ends its open transaction and takes back its place in the consumer group at once.
apiVersion: apps/v1
kind: StatefulSet
metadata:
  name: lootworks
spec:
  serviceName: lootworks
  podManagementPolicy: Parallel
  selector:
    matchLabels: {app.kubernetes.io/name: lootworks}
  template:
    metadata:
      labels: {app.kubernetes.io/name: lootworks}
      annotations: {prometheus.io/scrape: "true", prometheus.io/port: "9700"}
    spec:
      automountServiceAccountToken: false
      # A Service called lootworks-something would otherwise set LOOTWORKS_ variables.
      enableServiceLinks: false
      terminationGracePeriodSeconds: 30
      securityContext:
        runAsNonRoot: true
        fsGroup: 10001
        seccompProfile: {type: RuntimeDefault}
      containers:
        - name: worker
          image: lootworks
          command: ["lootworks-$(WORKER)"]
          envFrom:
            - configMapRef: {name: lootworks}
          env:
            - name: WORKER
              valueFrom:
                fieldRef: {fieldPath: "metadata.labels['app.kubernetes.io/component']"}
            - name: LOOTWORKS_INSTANCE
              valueFrom:
                fieldRef: {fieldPath: metadata.name}
            - {name: LOOTWORKS_STATIC_MEMBER, value: "on"}
          ports:
            - {name: http, containerPort: 9700}
          startupProbe:
            httpGet: {path: /healthz, port: http}
            periodSeconds: 2
            failureThreshold: 30
          livenessProbe:
            httpGet: {path: /healthz, port: http}
          readinessProbe:
            httpGet: {path: /readyz, port: http}
            periodSeconds: 5
          resources:
            requests: {cpu: 100m, memory: 128Mi}
            limits: {cpu: "2", memory: 512Mi}
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: {drop: [ALL]}
          volumeMounts:
            - {name: secrets, mountPath: /run/secrets/lootworks, readOnly: true}
      volumes:
        - name: secrets
          secret: {secretName: lootworks, defaultMode: 0440}
