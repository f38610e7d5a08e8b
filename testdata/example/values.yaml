replicaCount: 1

image:
  repository: example.com/shop
  tag: ""

service:
  port: 8080

ingress:
  enabled: false
  hosts:
    - shop.example.com

autoscaling:
  enabled: false
  maxReplicas: 5

networkPolicy:
  enabled: false

podDisruptionBudget:
  enabled: false
