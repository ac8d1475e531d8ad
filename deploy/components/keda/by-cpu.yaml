# These two compute, where agents wait for a model, and one replica's event loop can use only one core.
apiVersion: keda.sh/v1alpha1
kind: ScaledObject
metadata:
  name: studybus-history
  labels: {studybus/scaled-by: cpu}
spec:
  scaleTargetRef: {name: studybus-history}
  triggers: [{type: cpu, metricType: AverageValue, metadata: {value: 600m}}]
---
apiVersion: keda.sh/v1alpha1
kind: ScaledObject
metadata:
  name: studybus-library
  labels: {studybus/scaled-by: cpu}
spec:
  scaleTargetRef: {name: studybus-library}
  triggers: [{type: cpu, metricType: AverageValue, metadata: {value: 600m}}]
  advanced:
    # A replica that leaves takes its search indexes with it.
    horizontalPodAutoscalerConfig: {behavior: {scaleDown: {stabilizationWindowSeconds: 1800}}}
