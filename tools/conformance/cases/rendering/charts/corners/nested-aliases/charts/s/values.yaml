exports: {data: {e: 1, mine: 2}}
global: {q: 1}