a: null
m: {b: null}
s: {x: null, y: {z: null}, q: null}
global: {g: null, h: {i: 1}}