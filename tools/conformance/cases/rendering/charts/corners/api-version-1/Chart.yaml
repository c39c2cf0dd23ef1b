name: c
version: 1.0
appVersion: 3.14159265358979
engine: gotpl
description: |
  a
  b
annotations: {a: 1, b: true, c: "x\ny"}
keywords: []