- source: {kind: ConfigMap, fieldPath: data.address, options: {delimiter: ":", index: 1}}
  targets:
    - select: {kind: Service}
      reject: [{labelSelector: "fixed in (yes, always)"}]
      fieldPaths: [spec.ports.*.port, "spec.ports.[name=admin].targetPort", metadata.annotations.port]
      options: {create: true}
