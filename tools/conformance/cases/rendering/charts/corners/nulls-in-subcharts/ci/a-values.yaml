a: null
m: {b: null, c: null}
s: {w: null}
global: {h: null}