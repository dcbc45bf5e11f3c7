// Package clustertest tests Gong under real launchers: Hydra, Open MPI and Slurm.
//
// The tests on one host run wherever the launchers are installed. Those on several need Linux, root and
// GONG_CLUSTER_TESTS=1. They build a cluster inside private namespaces, which has no route to any other network and
// vanishes with the test process.
package clustertest
