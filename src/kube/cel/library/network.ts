// URLs, IP addresses and CIDR ranges.
import { ipFamilyOf } from '../../addresses.ts';
import { fail, mapOf, Tagged } from '../values.ts';
import { succeeds } from './kubernetes.ts';
import type { Library } from './overloads.ts';

/** An address is the range of its full width. */
type Range = Tagged<{ bits: bigint; width: number; prefix: number }>;
type Url = Tagged<{ scheme: string; host: string; path: string; query: string }>;

function addressText(bits: bigint, width: number): string {
  if (width === 32) return [24n, 16n, 8n, 0n].map((shift) => (bits >> shift) & 255n).join('.');
  const text = Array.from({ length: 8 }, (_, i) => ((bits >> BigInt(112 - 16 * i)) & 0xffffn).toString(16)).join(':');
  const longest = [...text.matchAll(/(?:^|:)0(?::0)+(?::|$)/g)]
    .sort((a, b) => b[0].split('0').length - a[0].split('0').length)
    .at(0);
  return longest ? `${text.slice(0, longest.index)}::${text.slice(longest.index + longest[0].length)}` : text;
}

const address = (bits: bigint, width: number): Range =>
  new Tagged('IP', { bits, width, prefix: width }, addressText(bits, width));
const range = (bits: bigint, width: number, prefix: number): Range =>
  new Tagged('CIDR', { bits, width, prefix }, `${addressText(bits, width)}/${prefix}`);

function ip(text: string): Range {
  const family = ipFamilyOf(text);
  if (!family)
    fail(`IP Address "${text}" parse error during conversion from string: ParseAddr("${text}"): unable to parse IP`);
  if (family === 'IPv4')
    return address(
      text.split('.').reduce((bits, part) => (bits << 8n) | BigInt(part), 0n),
      32,
    );
  if (text.includes('.')) fail(`IPv4-mapped IPv6 address "${text}" is not allowed`);
  const [head, tail = []] = text.split('::').map((half) => half.split(':').filter(Boolean));
  const groups = [...head, ...Array<string>(8 - head.length - tail.length).fill('0'), ...tail];
  return address(
    groups.reduce((bits, group) => (bits << 16n) | BigInt(`0x${group}`), 0n),
    128,
  );
}

function cidr(text: string): Range {
  const failure = 'network address parse error during conversion from string: ';
  const refuse = (cause: string): never => fail(`${failure}${failure}netip.ParsePrefix("${text}"): ${cause}`);
  const [, host, length] = /^([^/]*)\/(.*)$/.exec(text) ?? refuse("no '/'");
  const { bits, width } = ip(host).data;
  return /^(0|[1-9]\d*)$/.test(length) && Number(length) <= width
    ? range(bits, width, Number(length))
    : refuse('prefix length out of range');
}

const network = (bits: bigint, { data: { width, prefix } }: Range): bigint =>
  (bits >> BigInt(width - prefix)) << BigInt(width - prefix);

function covers(outer: Range, { data: inner }: Range): boolean {
  const { bits, width, prefix } = outer.data;
  return width === inner.width && prefix <= inner.prefix && network(bits, outer) === network(inner.bits, outer);
}

const within =
  (...ranges: string[]) =>
  (value: Range): boolean =>
    ranges.some((text) => covers(cidr(text), value));
const isSpecial = within(
  '0.0.0.0/32',
  '127.0.0.0/8',
  '169.254.0.0/16',
  '224.0.0.0/4',
  '255.255.255.255/32',
  '::/127',
  'fe80::/10',
  'ff00::/8',
);
const textOf = (value: Range): string => value.identity as string;

function url(text: string): Url {
  const [, scheme = '', host = '', path = '', query = ''] =
    /^(?:([a-z][a-z\d+.-]*):(?:\/\/(?:[^/?#@]*@)?([^/?#]*))?)?([^?#]*)(?:\?([^#]*))?/i.exec(text) ?? [];
  if ((!scheme && !path.startsWith('/')) || host.includes(' ')) {
    fail(
      `URL parse error during conversion from string: parse "${text}": ${text ? 'invalid URI for request' : 'empty url'}`,
    );
  }
  return new Tagged('URL', { scheme: scheme.toLowerCase(), host, path, query }, text);
}

function escaped(text: string): string {
  const percent = (byte: number): string => `%${byte.toString(16).toUpperCase().padStart(2, '0')}`;
  return text.replace(/[^\w!$%&'()*+,./:;=@[\]~-]+/g, (run) =>
    Array.from(new TextEncoder().encode(run), percent).join(''),
  );
}

export const networking: Library = {
  'ip(string): IP': ip,
  'isIP(string): bool': succeeds(ip),
  'ip.isCanonical(string): bool': (text: string) => textOf(ip(text)) === text,
  'string(IP): string': textOf,
  '.family(IP): int': ({ data }: Range) => (data.width === 32 ? 4n : 6n),
  '.isUnspecified(IP): bool': ({ data }: Range) => data.bits === 0n,
  '.isLoopback(IP): bool': within('127.0.0.0/8', '::1/128'),
  '.isLinkLocalMulticast(IP): bool': within('224.0.0.0/24', 'ff02::/16'),
  '.isLinkLocalUnicast(IP): bool': within('169.254.0.0/16', 'fe80::/10'),
  '.isGlobalUnicast(IP): bool': (value: Range) => !isSpecial(value),
  'cidr(string): CIDR': cidr,
  'isCIDR(string): bool': succeeds(cidr),
  'string(CIDR): string': textOf,
  '.containsIP(CIDR, IP): bool': covers,
  '.containsIP(CIDR, string): bool': (outer: Range, text: string) => covers(outer, ip(text)),
  '.containsCIDR(CIDR, CIDR): bool': covers,
  '.containsCIDR(CIDR, string): bool': (outer: Range, text: string) => covers(outer, cidr(text)),
  '.ip(CIDR): IP': ({ data }: Range) => address(data.bits, data.width),
  '.masked(CIDR): CIDR': (value: Range) => range(network(value.data.bits, value), value.data.width, value.data.prefix),
  '.prefixLength(CIDR): int': ({ data }: Range) => BigInt(data.prefix),
  'url(string): URL': url,
  'isURL(string): bool': succeeds(url),
  '.getScheme(URL): string': ({ data }: Url) => data.scheme,
  '.getHost(URL): string': ({ data }: Url) => data.host,
  '.getHostname(URL): string': ({ data }: Url) => data.host.replace(/:\d*$/, '').replace(/^\[(.*)\]$/, '$1'),
  '.getPort(URL): string': ({ data }: Url) => /:(\d*)$/.exec(data.host)?.[1] ?? '',
  '.getEscapedPath(URL): string': ({ data }: Url) => escaped(data.path),
  '.getQuery(URL): map': ({ data }: Url) => {
    const query = new URLSearchParams(data.query);
    return mapOf([...new Set(query.keys())].map((key) => [key, query.getAll(key)]));
  },
};
