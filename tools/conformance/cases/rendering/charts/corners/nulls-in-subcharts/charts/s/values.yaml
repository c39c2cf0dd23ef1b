x: 1
y: {z: 1, k: null}
w: 2
n: null
global: {g: 1, h: {j: 2}, l: 3}