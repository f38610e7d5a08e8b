# Each document is an object before and after an upgrade. <<a|b>> is a in the old one and b in the new one.
# One that has several marks gives a pair for each, with the others left old.
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: a}
spec:
  selector:
    matchLabels: {app: a<<|, tier: b>>}
    <<|matchExpressions: []>>
    <<|matchExpressions: [{key: app, operator: Exists}]>>
  template:
    metadata: {labels: {app: a, tier: b<<|, more: c>>}}
    spec: {containers: [{name: a, image: <<a|b>>}]}
---
apiVersion: apps/v1
kind: DaemonSet
metadata: {name: a}
spec:
  selector: {matchLabels: {app: a<<|, tier: b>>}}
  template:
    metadata: {labels: {app: a, tier: b}}
    spec: {containers: [{name: a, image: <<a|b>>}]}
---
apiVersion: apps/v1
kind: ReplicaSet
metadata: {name: a}
spec:
  selector: {matchLabels: {app: a<<|, tier: b>>}}
  template:
    metadata: {labels: {app: a, tier: b}}
    spec: {containers: [{name: a, image: <<a|b>>}]}
---
apiVersion: apps/v1
kind: StatefulSet
metadata: {name: a}
spec:
  serviceName: <<a|b>>
  <<|podManagementPolicy: OrderedReady>>
  <<|podManagementPolicy: Parallel>>
  <<|revisionHistoryLimit: 10>>
  <<|revisionHistoryLimit: 3>>
  <<|minReadySeconds: 3>>
  <<|ordinals: {start: 1}>>
  <<|persistentVolumeClaimRetentionPolicy: {whenDeleted: Delete}>>
  selector: {matchLabels: {app: a<<|, tier: b>>}}
  template:
    metadata: {labels: {app: a, tier: b}}
    spec: {containers: [{name: a, image: <<a|b>>}]}
  volumeClaimTemplates:
    - metadata:
        name: data
        <<|labels: {a: b}>>
        <<|labels: {}>>
        <<|annotations: null>>
        <<|annotations: {a: b}>>
        <<|creationTimestamp: null>>
      <<|apiVersion: v1>>
      <<|kind: PersistentVolumeClaim>>
      <<|status: {phase: Pending}>>
      spec:
        accessModes: [<<ReadWriteOnce|ReadWriteMany>>]
        <<|volumeMode: Filesystem>>
        <<|volumeMode: Block>>
        <<|storageClassName: "">>
        <<|storageClassName: null>>
        <<|storageClassName: fast>>
        <<|selector: {}>>
        <<|selector: null>>
        resources: {requests: {storage: <<1Gi|2Gi>>}}
    - metadata: {name: logs}
      spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: <<1Gi|1024Mi>>}}}
---
apiVersion: apps/v1
kind: StatefulSet
metadata: {name: a}
spec:
  <<|serviceName: "">>
  selector: {matchLabels: {app: a}}
  template:
    metadata: {labels: {app: a}}
    spec: {containers: [{name: a, image: a}]}
  <<|volumeClaimTemplates: []>>
---
apiVersion: batch/v1
kind: Job
metadata: {name: a, labels: {a: <<a|b>>}}
spec:
  <<|completions: 1>>
  <<|completions: 2>>
  <<|parallelism: 1>>
  <<|backoffLimit: 1>>
  <<|activeDeadlineSeconds: 10>>
  <<|ttlSecondsAfterFinished: 10>>
  <<|suspend: true>>
  <<|podFailurePolicy: {rules: [{action: Ignore, onExitCodes: {operator: In, values: [1]}}]}>>
  template:
    metadata:
      labels: {a: <<a|b>>}
      <<|annotations: {}>>
      <<|annotations: {a: b}>>
    spec:
      restartPolicy: Never
      <<|dnsPolicy: ClusterFirst>>
      <<|dnsPolicy: Default>>
      <<|schedulerName: default-scheduler>>
      <<|terminationGracePeriodSeconds: 30>>
      <<|terminationGracePeriodSeconds: 0>>
      <<|securityContext: {}>>
      <<|securityContext: {runAsUser: 0}>>
      <<|hostNetwork: false>>
      <<|automountServiceAccountToken: false>>
      <<|enableServiceLinks: true>>
      <<|serviceAccountName: "">>
      <<|serviceAccountName: a>>
      <<|nodeSelector: {}>>
      <<|nodeSelector: {a: b}>>
      <<|tolerations: []>>
      <<|affinity: {}>>
      volumes:
        - {name: a, configMap: {name: a<<|, defaultMode: 420>>}}
        - {name: b, secret: {secretName: a<<|, defaultMode: 256>>}}
        - {name: c<<|, emptyDir: {}>>}
      containers:
        - name: a
          image: <<a:1|a:2>>
          <<|imagePullPolicy: IfNotPresent>>
          <<|imagePullPolicy: Always>>
          <<|terminationMessagePath: /dev/termination-log>>
          <<|terminationMessagePolicy: File>>
          <<|securityContext: {}>>
          <<|args: []>>
          <<|livenessProbe: null>>
          readinessProbe: {httpGet: {port: 80<<|, scheme: HTTP>>}<<|, periodSeconds: 10, timeoutSeconds: 1, successThreshold: 1, failureThreshold: 3>>}
          ports: [{containerPort: 80<<|, protocol: TCP>>}]
          volumeMounts: [{name: a, mountPath: /a<<|, readOnly: false>>}]
          resources: {limits: {cpu: <<1|1000m>>, memory: <<1Gi|2Gi>>}}
          env:
            - {name: a<<|, value: "">>}
            - {name: b, valueFrom: {fieldRef: {fieldPath: metadata.name<<|, apiVersion: v1>>}}}
        - {name: b, image: b<<|, imagePullPolicy: Always>><<|, resources: {limits: {}}>>}
---
apiVersion: batch/v1
kind: Job
metadata: {name: a}
spec:
  completionMode: <<Indexed|NonIndexed>>
  completions: <<2|3>>
  template:
    spec: {restartPolicy: Never, containers: [{name: a, image: a}]}
---
apiVersion: v1
kind: Service
metadata: {name: a}
spec:
  <<|clusterIP: None>>
  <<|clusterIP: "">>
  <<|type: NodePort>>
  ports: [{port: <<80|81>>}]
---
apiVersion: v1
kind: Service
metadata: {name: a}
spec:
  clusterIP: <<10.96.0.10|10.96.0.11>>
  <<|type: NodePort>>
  ports: [{port: 80}]
---
apiVersion: v1
kind: Service
metadata: {name: a}
spec:
  <<clusterIP: 10.96.0.10|>>
  ports: [{port: 80}]
---
apiVersion: v1
kind: Service
metadata: {name: a}
spec: {<<clusterIP: None|type: NodePort>>, ports: [{port: 80}]}
---
apiVersion: v1
kind: Service
metadata: {name: a}
spec: {<<clusterIP: None|type: ExternalName, externalName: a.example.com>>, ports: [{port: 80}]}
---
apiVersion: v1
kind: Service
metadata: {name: a}
spec: {type: LoadBalancer, <<|loadBalancerClass: example.com/a, >>ports: [{port: 80}]}
---
apiVersion: v1
kind: Service
metadata: {name: a}
spec: {type: LoadBalancer, loadBalancerClass: example.com/<<a|b>>, ports: [{port: 80}]}
---
apiVersion: v1
kind: Service
metadata: {name: a}
spec: {<<type: ClusterIP|type: LoadBalancer, loadBalancerClass: example.com/a>>, ports: [{port: 80}]}
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata: {name: a}
spec:
  accessModes: [<<ReadWriteOnce|ReadWriteMany>>]
  storageClassName: <<fast|slow>>
  <<|volumeMode: Filesystem>>
  <<|volumeMode: Block>>
  <<|selector: {matchLabels: {a: b}}>>
  <<|dataSource: {kind: PersistentVolumeClaim, name: b}>>
  resources: {requests: {storage: <<2Gi|1Gi>>}}
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata: {name: a}
spec:
  accessModes: [ReadWriteOnce]
  storageClassName: fast
  volumeName: <<a|b>>
  resources: {requests: {storage: <<1Gi|1024Mi>>}}
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata: {name: a}
spec:
  accessModes: [ReadWriteOnce]
  <<|storageClassName: fast>>
  <<|volumeName: a>>
  resources: {requests: {storage: 1Gi}}
---
apiVersion: v1
kind: Secret
metadata: {name: a}
<<|type: Opaque>>
<<|type: example.com/a>>
<<|immutable: true>>
data: {a: <<YQ==|Yg==>>}
---
apiVersion: v1
kind: Secret
metadata: {name: a, labels: {a: <<a|b>>}}
immutable: <<true|false>>
data: {a: <<YQ==|Yg==>>}
---
apiVersion: v1
kind: Secret
metadata: {name: a}
immutable: true
<<data: {a: YQ==}|stringData: {a: a}>>
---
apiVersion: v1
kind: Secret
metadata: {name: a}
immutable: true
stringData: {a: <<a|b>>}
---
apiVersion: v1
kind: ConfigMap
metadata: {name: a, labels: {a: <<a|b>>}}
immutable: <<true|false>>
data: {a: <<a|b>><<|, b: "">>}
<<|binaryData: {c: YQ==}>>
<<|binaryData: {}>>
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata: {name: a}
roleRef: {<<|apiGroup: rbac.authorization.k8s.io, >>kind: <<Role|ClusterRole>>, name: <<a|b>>}
---
apiVersion: storage.k8s.io/v1
kind: StorageClass
metadata: {name: a}
provisioner: example.com/a
<<|reclaimPolicy: Delete>>
<<|volumeBindingMode: Immediate>>
<<|parameters: {}>>
<<|mountOptions: [ro]>>
<<|allowVolumeExpansion: true>>
---
apiVersion: scheduling.k8s.io/v1
kind: PriorityClass
metadata: {name: a}
value: <<1|2>>
<<|preemptionPolicy: PreemptLowerPriority>>
<<|description: a>>
---
apiVersion: storage.k8s.io/v1
kind: CSIDriver
metadata: {name: a.example.com}
spec:
  requiresRepublish: <<false|true>>
  <<|attachRequired: true>>
  <<|attachRequired: false>>
  <<|volumeLifecycleModes: [Persistent]>>
  <<|volumeLifecycleModes: [Ephemeral]>>
---
apiVersion: node.k8s.io/v1
kind: RuntimeClass
metadata: {name: a}
handler: <<a|b>>
