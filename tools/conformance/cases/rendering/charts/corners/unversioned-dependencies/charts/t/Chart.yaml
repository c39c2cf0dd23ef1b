apiVersion: v2
name: t
version: 1.0.0
