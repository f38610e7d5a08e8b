apiVersion: example.com/v1
kind: Oven
metadata: {name: bakery, namespace: shop, labels: {app: web}}
spec:
  fuel: Gas
  door: Right
  model: deck
  note: new
  heat: 220
  fans: 2
  humidity: 0.5
  lit: true
  size: 60
  modes: [bake, grill]
  timers: {bread: 40}
  extras: {colour: red, anything: [1]}
  recipe: {apiVersion: v1, kind: ConfigMap, metadata: {name: rye}, data: {flour: rye}}
  trays: [{level: 1, side: front}, {level: 2}]
status: {phase: Hot}
