// The fourth extension point.
export interface SchedulerPlugin {
  name: string;
}
