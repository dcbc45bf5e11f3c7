package main

import (
	"testing"

	"github.com/gongbench/gong/kernels"
	"github.com/gongbench/gong/kernels/kerneltest"
)

var tester = kerneltest.New(jacobi)

func TestMain(m *testing.M)    { tester.Main(m) }
func TestAnswers(t *testing.T) { tester.Answers(t) }
func TestSteps(t *testing.T)   { tester.Steps(t) }

func TestTheCheckRejectsOneSweepTooMany(t *testing.T) {
	params := kernels.Params{Runner: "bsp", P: 3, N: 100}
	tester.Rejects(t, params, 1, func(s kernels.Share) { sweep.Do(s.(*strip)) })
}
