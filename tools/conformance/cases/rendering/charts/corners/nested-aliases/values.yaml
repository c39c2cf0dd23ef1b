a2: {t: {enabled: false}}
mine: 1