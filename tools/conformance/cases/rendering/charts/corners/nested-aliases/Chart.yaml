apiVersion: v2
name: c
version: 1.0.0
dependencies: [{name: s, version: "*", alias: a1, import-values: [data, {child: t.k, parent: got.it}]}, {name: s, version: 1.x, alias: a2}]