# Not KEDA's own definition: only the fields that the component uses, so that a misspelt one is refused.
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: scaledobjects.keda.sh
spec:
  group: keda.sh
  scope: Namespaced
  names: {kind: ScaledObject, plural: scaledobjects}
  versions:
    - name: v1alpha1
      served: true
      storage: true
      schema:
        openAPIV3Schema:
          type: object
          properties:
            spec:
              type: object
              required: [scaleTargetRef, triggers]
              properties:
                scaleTargetRef: {type: object, required: [name], properties: {name: {type: string}}}
                minReplicaCount: {type: integer}
                maxReplicaCount: {type: integer}
                advanced: {type: object, x-kubernetes-preserve-unknown-fields: true}
                triggers:
                  type: array
                  items:
                    type: object
                    required: [type, metadata]
                    properties:
                      type: {type: string, enum: [nats-jetstream, cpu]}
                      metricType: {type: string, enum: [AverageValue]}
                      metadata:
                        type: object
                        oneOf: [{required: [natsServerMonitoringEndpoint, account, stream, consumer]}, {required: [value]}]
                        properties:
                          value: {type: string}
                          natsServerMonitoringEndpoint: {type: string}
                          account: {type: string}
                          stream: {type: string}
                          consumer: {type: string}
                          lagThreshold: {type: string}
