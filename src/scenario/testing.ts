// A small scenario for tests to add to.
export const HEAD = `apiVersion: kubarium/v1
kind: Scenario
title: Test
`;

/** Three nodes, and three replicas of web. The next line is line 7. */
export const WEB = `${HEAD}cluster: { zones: [a, b, c], nodesPerZone: 1 }
setup:
  - kubectl create deployment web --image=nginx --replicas=3
`;
