tags: {z: false}
a1: {exports: {data: {e: 9}}}