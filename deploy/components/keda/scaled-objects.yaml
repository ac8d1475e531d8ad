# kustomization.yaml adds what they share.
apiVersion: keda.sh/v1alpha1
kind: ScaledObject
metadata: {name: studybus-analyst}
spec: {scaleTargetRef: {name: studybus-analyst}, triggers: [{metadata: {consumer: analyst}}]}
---
apiVersion: keda.sh/v1alpha1
kind: ScaledObject
metadata: {name: studybus-chat}
spec: {scaleTargetRef: {name: studybus-chat}, triggers: [{metadata: {consumer: chat}}]}
---
apiVersion: keda.sh/v1alpha1
kind: ScaledObject
metadata: {name: studybus-critic}
spec: {scaleTargetRef: {name: studybus-critic}, triggers: [{metadata: {consumer: critic}}]}
---
apiVersion: keda.sh/v1alpha1
kind: ScaledObject
metadata: {name: studybus-planner}
spec: {scaleTargetRef: {name: studybus-planner}, triggers: [{metadata: {consumer: planner}}]}
---
apiVersion: keda.sh/v1alpha1
kind: ScaledObject
metadata: {name: studybus-quiz}
spec: {scaleTargetRef: {name: studybus-quiz}, triggers: [{metadata: {consumer: quiz}}]}
---
apiVersion: keda.sh/v1alpha1
kind: ScaledObject
metadata: {name: studybus-researcher}
spec: {scaleTargetRef: {name: studybus-researcher}, triggers: [{metadata: {consumer: researcher}}]}
---
apiVersion: keda.sh/v1alpha1
kind: ScaledObject
metadata: {name: studybus-reviewer}
spec: {scaleTargetRef: {name: studybus-reviewer}, triggers: [{metadata: {consumer: reviewer}}]}
---
apiVersion: keda.sh/v1alpha1
kind: ScaledObject
metadata: {name: studybus-router}
spec: {scaleTargetRef: {name: studybus-router}, triggers: [{metadata: {consumer: router}}]}
---
apiVersion: keda.sh/v1alpha1
kind: ScaledObject
metadata: {name: studybus-tutor}
spec: {scaleTargetRef: {name: studybus-tutor}, triggers: [{metadata: {consumer: tutor}}]}
