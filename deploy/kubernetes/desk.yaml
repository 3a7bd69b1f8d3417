# Two desks behind a Service. They speak plain HTTP to an ingress, which must do TLS, and refuse
# every other address. Set both variables below.
apiVersion: apps/v1
kind: Deployment
metadata:
  name: lootworks-desk
spec:
  replicas: 2
  selector:
    matchLabels: &labels {app.kubernetes.io/name: lootworks, app.kubernetes.io/component: desk}
  template:
    metadata:
      labels: *labels
      annotations: {prometheus.io/scrape: "true", prometheus.io/port: "9700"}
    spec:
      automountServiceAccountToken: false
      enableServiceLinks: false
      securityContext:
        runAsNonRoot: true
        fsGroup: 10001
        seccompProfile: {type: RuntimeDefault}
      containers:
        - name: desk
          image: lootworks
          command: [lootworks-desk]
          envFrom:
            - configMapRef: {name: lootworks}
          env:
            # The addresses of your ingress controller's pods, and the name that it serves.
            - {name: LOOTWORKS_DESK_PROXIES, value: 127.0.0.1}
            - {name: LOOTWORKS_DESK_HOSTS, value: desk.example.com}
            - {name: LOOTWORKS_DESK_LISTEN, value: "0.0.0.0:8470"}
            - {name: LOOTWORKS_AUDIT_INDEX, value: /var/cache/lootworks}
            # It rolls no dice, so it does not get the secret.
            - {name: LOOTWORKS_DICE_FILE, value: ""}
          ports:
            - {name: desk, containerPort: 8470}
            - {name: http, containerPort: 9700}
          livenessProbe:
            httpGet: {path: /healthz, port: http}
          # Not /readyz: while the mailbox is down, staff still need the health page.
          readinessProbe:
            httpGet: {path: /healthz, port: http}
            periodSeconds: 5
          resources:
            requests: {cpu: 100m, memory: 128Mi}
            limits: {cpu: "2", memory: 1Gi}
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: {drop: [ALL]}
          volumeMounts:
            - {name: index, mountPath: /var/cache/lootworks}
            - {name: exports, mountPath: /tmp}
      volumes:
        - {name: index, emptyDir: {}}
        - {name: exports, emptyDir: {}}
---
apiVersion: v1
kind: Service
metadata:
  name: lootworks-desk
spec:
  selector: {app.kubernetes.io/name: lootworks, app.kubernetes.io/component: desk}
  ports:
    - {name: desk, port: 8470, targetPort: desk}
