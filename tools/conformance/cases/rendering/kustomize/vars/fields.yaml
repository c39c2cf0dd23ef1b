varReference: [{kind: Database, path: spec/port}]
nameReference: [{kind: Service, fieldSpecs: [{kind: Database, path: spec/services}]}]
