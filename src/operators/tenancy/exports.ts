// What the library shows of Unikorn's tenancy model.
export * from './constants.ts';
export { configurationHash, TenancyError } from './identity.ts';
export type { TenantRecord } from './records.ts';
export { type TenantRequest, TenancyService, tenancyService } from './service.ts';
export type { Tenant, TenantKind, TenantSpec } from './types.ts';
