apiVersion: example.com/v1
kind: Fleet
metadata: {name: fleet}
spec: {ships: [{id: a}, {id: b, flag: red}]}
