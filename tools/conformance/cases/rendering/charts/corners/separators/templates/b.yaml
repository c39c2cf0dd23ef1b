---apiVersion: v1
kind: Why
metadata: {name: b}
d: |+
  a


--- # c
apiVersion: v1
kind: Z
metadata: {name: z}
...
---
---
---
apiVersion: v1
kind: List
items: [{apiVersion: v1, kind: W, metadata: {name: w}}]
