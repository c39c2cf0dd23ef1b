apiVersion: builtin
kind: ConfigMapGenerator
metadata: {name: settings}
literals: [a=1]
---
apiVersion: builtin
kind: SecretGenerator
metadata: {name: token}
literals: [token=0123456789012345678901234567890123456789012345678901234567890123456789]
options: {immutable: true}
