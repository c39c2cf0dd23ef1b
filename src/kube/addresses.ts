// The syntax of IP addresses and ranges. Each check answers what is wrong, in the API server's words.

function isIpv4(text: string): boolean {
  return /^\d+\.\d+\.\d+\.\d+$/.test(text) && text.split('.').every((part) => Number(part) < 256);
}

function isIpv6(text: string): boolean {
  const tail = text.slice(text.lastIndexOf(':') + 1);
  const halves = (isIpv4(tail) ? `${text.slice(0, -tail.length)}0:0` : text).split('::');
  const groups = halves.flatMap((half) => (half ? half.split(':') : []));
  if (!groups.every((group) => /^[0-9a-f]{1,4}$/i.test(group))) return false;
  return halves.length === 1 ? groups.length === 8 : halves.length === 2 && groups.length < 8;
}

/** The family of an IP address, or `undefined` if the text is not one. */
export function ipFamilyOf(text: string): 'IPv4' | 'IPv6' | undefined {
  return isIpv4(text) ? 'IPv4' : isIpv6(text) ? 'IPv6' : undefined;
}

export function checkIp(text: string): string[] {
  return ipFamilyOf(text) ? [] : ['must be a valid IP address, (e.g. 10.9.8.7 or 2001:db8::ffff)'];
}

export function checkCidr(text: string): string[] {
  const [, address = '', bits] = /^(.*)\/(\d+)$/.exec(text) ?? [];
  const family = ipFamilyOf(address);
  const isValid = family && Number(bits) <= (family === 'IPv4' ? 32 : 128);
  return isValid ? [] : ['must be a valid CIDR value, (e.g. 10.9.8.0/24 or 2001:db8::/64)'];
}
