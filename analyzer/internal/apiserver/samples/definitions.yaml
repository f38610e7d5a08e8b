apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: ovens.example.com}
spec:
  group: example.com
  names: {kind: Oven, plural: ovens}
  scope: Namespaced
  versions:
    - name: v1
      served: true
      storage: true
      subresources: {status: {}}
      schema:
        openAPIV3Schema:
          type: object
          required: [spec]
          properties:
            status:
              type: object
              required: [phase]
              properties: {phase: {type: string, enum: [Hot, Cold]}}
            spec:
              type: object
              required: [fuel, door, trays]
              properties:
                fuel: {type: string, enum: [Gas, Wood]}
                door: {type: string, enum: [Left, Right], default: Left}
                model: {type: string, pattern: "^[a-z]+$", minLength: 2, maxLength: 8}
                note: {type: string, nullable: true}
                heat: {type: integer, minimum: 1, maximum: 300}
                fans: {type: integer, enum: [0, 2]}
                humidity: {type: number, minimum: 0}
                lit: {type: boolean}
                size: {x-kubernetes-int-or-string: true, pattern: "^[0-9]+l$"}
                modes: {type: array, x-kubernetes-list-type: set, items: {type: string}}
                timers: {type: object, additionalProperties: {type: integer, minimum: 0}}
                extras:
                  type: object
                  x-kubernetes-preserve-unknown-fields: true
                  properties: {colour: {type: string, maxLength: 10}}
                recipe: {type: object, x-kubernetes-embedded-resource: true, x-kubernetes-preserve-unknown-fields: true}
                trays:
                  type: array
                  minItems: 1
                  x-kubernetes-list-type: map
                  x-kubernetes-list-map-keys: [level, side]
                  items:
                    type: object
                    required: [level]
                    properties:
                      level: {type: integer}
                      side: {type: string, default: front}
