// What the scheduler and the volume controllers tell each other through claims, volumes and classes.
export const BIND_COMPLETED = 'pv.kubernetes.io/bind-completed';
export const BOUND_BY_CONTROLLER = 'pv.kubernetes.io/bound-by-controller';
export const SELECTED_NODE = 'volume.kubernetes.io/selected-node';
/** The older way to name a class, which wins over `storageClassName`. */
export const BETA_CLASS = 'volume.beta.kubernetes.io/storage-class';
/** The provisioner of a class whose volumes are made by hand. */
export const NO_PROVISIONER = 'kubernetes.io/no-provisioner';
