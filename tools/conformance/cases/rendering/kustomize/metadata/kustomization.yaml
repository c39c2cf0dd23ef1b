buildMetadata: [originAnnotations, transformerAnnotations, managedByLabel]
resources: [base]
components: [component]
namespace: shop
secretGenerator: [{name: empty}]
