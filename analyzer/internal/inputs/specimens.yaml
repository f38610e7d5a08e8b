# What a user would give for a key that the chart shows no example of. A key takes the entry for the most words at its end.
# Plurals that are not listed take a list of their singular.
affinity: {nodeAffinity: {requiredDuringSchedulingIgnoredDuringExecution: {nodeSelectorTerms: [{matchExpressions: [{key: pool, operator: Exists}]}]}}}
annotations: {team: web, tier: back}
arg: --verbose
args: [--verbose, --color]
behavior: {scaleDown: {stabilizationWindowSeconds: 300}}
cidr: 10.0.0.0/8
command: [/bin/sh, -c]
concurrency: 2
container: {name: extra, image: busybox}
count: 2
cpu: 100m
data source: {kind: PersistentVolumeClaim, name: backup}
delay: 30s
domain: example.com
duration: 30s
egress: [{ports: [{port: 443}]}, {ports: [{port: 53}]}]
email: admin@example.com
endpoint: https://example.com
env: [{name: MODE, value: fast}, {name: LEVEL, value: info}]
env from: [{configMapRef: {name: extra}}, {secretRef: {name: extra}}]
env var: {name: MODE, value: fast}
extra ingress: [{ports: [{port: 8080}]}, {ports: [{port: 9090}]}]
file: /etc/example/file
fs group: 1000
gid: 1000
host: app.example.com
host alias: {ip: 10.0.0.1, hostnames: [app.example.com]}
host aliases: [{ip: 10.0.0.1, hostnames: [app.example.com]}]
host name: app.example.com
hostname: app.example.com
image: busybox
interval: 30s
ip: 10.0.0.1
ip families: [IPv4, IPv6]
labels: {team: web, tier: back}
lifecycle: {preStop: {exec: {command: [sleep, "5"]}}}
limit: 1000
max allowed: {cpu: "2", memory: 2Gi}
max unavailable: 1
memory: 256Mi
min allowed: {cpu: 100m, memory: 128Mi}
min available: 1
mount path: /data
node port: 30080
node selector: {pool: web, zone: a}
path: /data
percentage: 80
pod management policy: Parallel
port: 8080
probe: {tcpSocket: {port: 8080}, periodSeconds: 10}
protocol: TCP
pull policy: Always
pull secret: {name: registry}
relabeling: {action: labeldrop, regex: pod}
replicas: 2
resources: {limits: {memory: 256Mi}, requests: {cpu: 100m}}
retries: 3
run as group: 1000
run as user: 1000
schedule: 0 3 * * *
seconds: 30
security context: {runAsNonRoot: true, runAsUser: 1000}
selector: {matchLabels: {team: web}}
sidecar: {name: extra, image: busybox}
size: 1Gi
source range: 10.0.0.0/8
storage: 1Gi
tag: 1.0.0
target cpu: 80
target memory: 80
threshold: 3
timeout: 30s
toleration: {key: dedicated, operator: Exists}
topology spread constraint: {maxSkew: 1, topologyKey: kubernetes.io/hostname, whenUnsatisfiable: ScheduleAnyway}
uid: 1000
uri: https://example.com
url: https://example.com
version: 1.0.0
volume: {name: extra, emptyDir: {}}
volume mount: {name: extra, mountPath: /extra}
weight: 10
