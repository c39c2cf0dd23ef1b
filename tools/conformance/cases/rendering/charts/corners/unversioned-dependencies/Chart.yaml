apiVersion: v2
name: c
version: 1.0.0
dependencies: [{name: s, condition: s.enabled}, {name: t, alias: u}]