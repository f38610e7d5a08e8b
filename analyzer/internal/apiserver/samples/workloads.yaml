# Each part of a pod is in one sample only, as every value costs some ten requests.
apiVersion: v1
kind: Pod
metadata:
  name: container
  namespace: shop
  labels: {app: web}
  annotations: {example.com/note: any text}
  ownerReferences: [{apiVersion: v1, kind: ConfigMap, name: owner, uid: 0a1b}]
spec:
  restartPolicy: OnFailure
  initContainers: [{name: setup, image: setup}]
  containers:
    - name: web
      image: web:1
      imagePullPolicy: Always
      terminationMessagePolicy: File
      args: [serve]
      ports:
        - {name: http, containerPort: 8080, protocol: TCP, hostPort: 80}
        - {name: metrics, containerPort: 9090}
      resources:
        limits: {cpu: "1"}
        requests: {cpu: 100m}
      securityContext:
        runAsUser: 1000
        runAsGroup: 1000
        privileged: false
        allowPrivilegeEscalation: false
        procMount: Default
        capabilities: {drop: [ALL]}
    - {name: proxy, image: proxy}
---
apiVersion: v1
kind: Pod
metadata: {name: environment}
spec:
  containers:
    - name: web
      image: web
      env:
        - {name: MODE, value: fast}
        - {name: POD, valueFrom: {fieldRef: {fieldPath: metadata.name}}}
        - {name: CPUS, valueFrom: {resourceFieldRef: {resource: limits.cpu}}}
        - {name: COLOUR, valueFrom: {configMapKeyRef: {name: settings, key: colour}}}
        - {name: PASSWORD, valueFrom: {secretKeyRef: {name: login, key: password}}}
      envFrom:
        - {configMapRef: {name: settings}, prefix: APP_}
        - {secretRef: {name: login}}
---
apiVersion: v1
kind: Pod
metadata: {name: probes}
spec:
  containers:
    - name: web
      image: web
      ports: [{name: http, containerPort: 8080}]
      livenessProbe:
        httpGet: {path: /alive, port: http, scheme: HTTPS, httpHeaders: [{name: Accept, value: text/plain}]}
        initialDelaySeconds: 5
        timeoutSeconds: 2
        periodSeconds: 10
        successThreshold: 1
        failureThreshold: 3
      readinessProbe: {tcpSocket: {port: 8080}}
      startupProbe: {exec: {command: [check]}}
      lifecycle: {preStop: {exec: {command: [drain]}}}
---
apiVersion: v1
kind: Pod
metadata: {name: volumes}
spec:
  containers:
    - name: web
      image: web
      volumeMounts:
        - {name: scratch, mountPath: /tmp, mountPropagation: None}
        - {name: settings, mountPath: /etc/web.ini, subPath: web.ini}
  volumes:
    - {name: scratch, emptyDir: {sizeLimit: 1Gi}}
    - {name: settings, configMap: {name: settings, defaultMode: 420, items: [{key: ini, path: web.ini, mode: 256}]}}
    - {name: login, secret: {secretName: login, defaultMode: 256}}
    - {name: data, persistentVolumeClaim: {claimName: data}}
    - {name: logs, hostPath: {path: /var/log, type: Directory}}
    - {name: shared, nfs: {server: files.example.com, path: /shared}}
    - {name: vault, csi: {driver: secrets.example.com}}
    - {name: self, downwardAPI: {items: [{path: name, fieldRef: {fieldPath: metadata.name}}]}}
    - name: joined
      projected:
        defaultMode: 420
        sources: [{configMap: {name: settings}}, {secret: {name: login}}]
---
apiVersion: v1
kind: Pod
metadata: {name: scheduling}
spec:
  containers: [{name: web, image: web}]
  priorityClassName: urgent
  nodeSelector: {disk: ssd}
  tolerations:
    - {key: dedicated, operator: Equal, value: web, effect: NoSchedule}
    - {operator: Exists, effect: NoExecute, tolerationSeconds: 60}
  topologySpreadConstraints:
    - maxSkew: 1
      topologyKey: zone
      whenUnsatisfiable: DoNotSchedule
      nodeAffinityPolicy: Honor
      nodeTaintsPolicy: Honor
      labelSelector: {matchLabels: {app: web}}
  affinity:
    nodeAffinity:
      requiredDuringSchedulingIgnoredDuringExecution:
        nodeSelectorTerms: [{matchExpressions: [{key: zone, operator: In, values: [north]}]}]
      preferredDuringSchedulingIgnoredDuringExecution:
        - {weight: 1, preference: {matchExpressions: [{key: spot, operator: DoesNotExist}]}}
    podAffinity:
      requiredDuringSchedulingIgnoredDuringExecution:
        - {topologyKey: zone, labelSelector: {matchExpressions: [{key: app, operator: In, values: [cache]}]}}
    podAntiAffinity:
      preferredDuringSchedulingIgnoredDuringExecution:
        - {weight: 100, podAffinityTerm: {topologyKey: host, labelSelector: {matchLabels: {app: web}}}}
---
apiVersion: v1
kind: Pod
metadata: {name: identity}
spec:
  containers: [{name: web, image: web}]
  serviceAccountName: web
  imagePullSecrets: [{name: registry}]
  hostname: web
  subdomain: shop
  hostAliases: [{ip: 192.0.2.1, hostnames: [db.example.com]}]
  dnsPolicy: None
  dnsConfig: {nameservers: [192.0.2.53]}
  securityContext:
    runAsUser: 1000
    runAsGroup: 1000
    fsGroup: 1000
    fsGroupChangePolicy: OnRootMismatch
    supplementalGroupsPolicy: Merge
    seccompProfile: {type: RuntimeDefault}
    appArmorProfile: {type: Localhost, localhostProfile: web}
    sysctls: [{name: net.core.somaxconn, value: "1024"}]
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: web}
spec:
  replicas: 2
  minReadySeconds: 5
  revisionHistoryLimit: 3
  strategy: {type: RollingUpdate, rollingUpdate: {maxSurge: 1, maxUnavailable: 25%}}
  selector: {matchLabels: {app: web}}
  template:
    metadata: {name: web, labels: {app: web}, annotations: {checksum/config: abc}}
    spec:
      restartPolicy: Always
      containers: [{name: web, image: web}]
      volumes: [{name: token, projected: {sources: [{serviceAccountToken: {path: token}}]}}]
---
apiVersion: apps/v1
kind: StatefulSet
metadata: {name: db}
spec:
  replicas: 3
  serviceName: db
  podManagementPolicy: Parallel
  updateStrategy: {type: RollingUpdate, rollingUpdate: {partition: 1}}
  selector: {matchLabels: {app: db}}
  template:
    metadata: {labels: {app: db}}
    spec:
      restartPolicy: Always
      containers: [{name: db, image: db, volumeMounts: [{name: data, mountPath: /data}]}]
  volumeClaimTemplates:
    - metadata: {name: data}
      spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}
---
apiVersion: apps/v1
kind: DaemonSet
metadata: {name: agent}
spec:
  minReadySeconds: 5
  revisionHistoryLimit: 3
  updateStrategy: {type: RollingUpdate, rollingUpdate: {maxUnavailable: 1}}
  selector: {matchLabels: {app: agent}}
  template:
    metadata: {labels: {app: agent}}
    spec:
      hostNetwork: true
      containers: [{name: agent, image: agent, ports: [{containerPort: 9100, hostPort: 9100}]}]
---
apiVersion: apps/v1
kind: ReplicaSet
metadata: {name: web}
spec:
  replicas: 2
  selector: {matchLabels: {app: web}}
  template:
    metadata: {labels: {app: web}}
    spec: {containers: [{name: web, image: web}]}
---
apiVersion: batch/v1
kind: Job
metadata: {name: migrate}
spec:
  backoffLimit: 2
  completions: 2
  parallelism: 2
  completionMode: NonIndexed
  podReplacementPolicy: Failed
  template:
    spec: {restartPolicy: Never, containers: [{name: migrate, image: migrate}]}
---
apiVersion: batch/v1
kind: CronJob
metadata: {name: backup}
spec:
  schedule: 0 3 * * *
  concurrencyPolicy: Forbid
  failedJobsHistoryLimit: 1
  successfulJobsHistoryLimit: 1
  jobTemplate:
    metadata: {labels: {app: backup}}
    spec:
      template:
        spec: {restartPolicy: OnFailure, containers: [{name: backup, image: backup}]}
---
apiVersion: batch/v1beta1
kind: CronJob
metadata: {name: beta}
spec:
  schedule: 0 3 * * *
  concurrencyPolicy: Forbid
  jobTemplate:
    spec:
      template:
        spec: {restartPolicy: OnFailure, containers: [{name: backup, image: backup}]}
