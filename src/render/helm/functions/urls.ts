// Go's reading of a URL, which unlike a browser's takes any scheme or none, and normalises nothing.
import { decode, percentEncode } from '../../gotemplate/bytes.ts';
import { fn, type Functions } from '../../gotemplate/signature.ts';
import type { Dict } from '../../gotemplate/value.ts';
import { expectString } from './cast.ts';

const PARTS = /^(?:([a-zA-Z][a-zA-Z\d+.-]*):)?(?:\/\/([^/?#]*))?([^?#]*)(?:\?([^#]*))?(?:#(.*))?$/s;

function unescape(text: string): string {
  if (/%(?![\da-f]{2})/i.test(text)) throw new Error(`unable to parse url: invalid URL escape in "${text}"`);
  return text.replace(/(?:%..)+/g, (run) => decode(Uint8Array.from(run.slice(1).split('%'), (x) => parseInt(x, 16))));
}

function escapeUser(userinfo: string): string {
  const [name, ...password] = userinfo.split(':');
  const parts = password.length > 0 ? [name, password.join(':')] : [name];
  return parts.map((part) => percentEncode(unescape(part), /[^\w.~$&+,;=-]/gu)).join(':');
}

function parseUrl(url: string): Dict {
  const [, scheme = '', authority, rest = '', query = '', fragment = ''] = PARTS.exec(url) ?? [];
  const at = authority?.lastIndexOf('@') ?? -1;
  const host = authority?.slice(at + 1) ?? '';
  const hostname = host.replace(/:\d*$/, '');
  const fault = (reason: string) => new Error(`unable to parse url: parse "${url}": ${reason}`);
  if (/\p{Cc}/u.test(url)) throw fault('invalid control character in URL');
  if (/[ {}|\\^`]/.test(host)) throw fault('invalid character in host name');
  if (hostname === host && /:[^\]]*$/.test(host)) throw fault('invalid port after host');
  if (scheme === '' && /^[^/]*:/.test(rest)) throw fault('first path segment in URL cannot contain colon');
  const isOpaque = scheme !== '' && !rest.startsWith('/');
  return new Map([
    ['scheme', scheme.toLowerCase()],
    ['host', host],
    ['hostname', hostname.replace(/^\[(.*)\]$/, '$1')],
    ['path', isOpaque ? '' : unescape(rest)],
    ['query', query],
    ['opaque', isOpaque ? rest : ''],
    ['fragment', unescape(fragment)],
    ['userinfo', at === -1 ? '' : escapeUser(authority.slice(0, at))],
  ]);
}

function joinUrl(parts: Dict): string {
  const part = (key: string) => (parts.has(key) ? expectString(parts.get(key)) : '');
  const [scheme, host, userinfo, query, fragment] = ['scheme', 'host', 'userinfo', 'query', 'fragment'].map(part);
  const path = percentEncode(part('path'), /[^\w.~$&+,/:;=@-]/gu);
  const authority = (userinfo && `${escapeUser(userinfo)}@`) + percentEncode(host, /[^\w.~!$&'()*+,;=:[\]<>"-]/gu);
  const slashes = authority !== '' || (scheme !== '' && path !== '') ? '//' : '';
  const body = part('opaque') || slashes + authority + (host && path && !path.startsWith('/') ? '/' : '') + path;
  const tail = fragment && `#${percentEncode(fragment, /[^\w.~!$&()*+,/:;=?@-]/gu)}`;
  return (scheme && `${scheme}:`) + body + (query && `?${query}`) + tail;
}

export const URLS: Functions = {
  urlParse: fn(['string'], parseUrl),
  urlJoin: fn(['map'], joinUrl),
};
