resources: [objects.yaml]
nameprefix: a-
vars:
  - name: SERVICE
    objref: {apiVersion: v1, kind: Service, name: db}
  - name: PORT
    objref: {apiVersion: v1, kind: Service, name: db}
    fieldref: {fieldpath: "spec.ports[0].port"}
configurations: [fields.yaml]
