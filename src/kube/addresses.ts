// IP addresses and ranges, read as Go reads them. Each check returns what is wrong, in the API server's words.
import ipaddr from 'ipaddr.js';
import { cachedByText } from '../base/cache.ts';

/** A Service's endpoints are all checked again whenever one of them changes. */
const MAX_KEPT_ADDRESSES = 10_000;

export type Address = ipaddr.IPv4 | ipaddr.IPv6;

export interface AddressRange {
  address: Address;
  prefix: number;
}

/** As Go's netip: four decimal parts with no leading zeros, or IPv6 with no zone. The library alone also takes `0x7f.1`. */
export function parseStrictIp(text: string): Address | undefined {
  if (ipaddr.IPv4.isValidFourPartDecimal(text)) return ipaddr.IPv4.parse(text);
  return /^[\da-f:.]+$/i.test(text) && ipaddr.IPv6.isValid(text) ? ipaddr.IPv6.parse(text) : undefined;
}

/** As the API server, which allows leading zeros and reads them as decimal. */
export const parseIp = cachedByText((text) => parseStrictIp(text.replace(/\b0+(?=\d)/g, '')), MAX_KEPT_ADDRESSES);

export const familyOf = (address: Address): 'IPv4' | 'IPv6' => (address.kind() === 'ipv4' ? 'IPv4' : 'IPv6');
export const widthOf = (address: Address): number => (address.kind() === 'ipv4' ? 32 : 128);

/** The family of an IP address, or `undefined` if the text is not one. */
export function ipFamilyOf(text: string): 'IPv4' | 'IPv6' | undefined {
  const address = parseIp(text);
  return address && familyOf(address);
}

export function parseCidr(text: string): AddressRange | undefined {
  const [, host = '', prefix] = /^(.*)\/(\d+)$/.exec(text) ?? [];
  const address = parseIp(host);
  return address && Number(prefix) <= widthOf(address) ? { address, prefix: Number(prefix) } : undefined;
}

export const formatCidr = ({ address, prefix }: AddressRange): string => `${address.toString()}/${prefix}`;

/** The same range, written with its first address. */
export function networkOf(range: AddressRange): AddressRange {
  const family = ipaddr[familyOf(range.address)];
  return { ...range, address: family.networkAddressFromCIDR(formatCidr(range)) };
}

export function contains(range: AddressRange, address: Address): boolean {
  return address.kind() === range.address.kind() && address.match(range.address, range.prefix);
}

/** Returns a test of whether an address lies in any of these ranges. */
export function inRanges(...ranges: string[]): (address: Address) => boolean {
  const parsed = ranges.map((text) => ipaddr.parseCIDR(text));
  return (candidate) => parsed.some(([address, prefix]) => contains({ address, prefix }, candidate));
}

export const isUnspecified = inRanges('0.0.0.0/32', '::/128');
export const isLoopback = inRanges('127.0.0.0/8', '::1/128');
export const isLinkLocalUnicast = inRanges('169.254.0.0/16', 'fe80::/10');
export const isLinkLocalMulticast = inRanges('224.0.0.0/24', 'ff02::/16');

export function checkIp(text: string): string[] {
  return parseIp(text) ? [] : ['must be a valid IP address, (e.g. 10.9.8.7 or 2001:db8::ffff)'];
}

export function checkCidr(text: string): string[] {
  return parseCidr(text) ? [] : ['must be a valid CIDR value, (e.g. 10.9.8.0/24 or 2001:db8::/64)'];
}
