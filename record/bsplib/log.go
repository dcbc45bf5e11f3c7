package bsplib

import (
	"bufio"
	"errors"
	"io"

	"github.com/gongbench/gong/transport"
)

// The log's records and their layouts are those of log.c.
const (
	startRecord = iota | 1<<8
	siteRecord
	superstepRecord
	trafficRecord
	totalsRecord
)

type note struct{ work, entered, left, out, in, _ int64 }

type traffic struct{ superstep, from, to, words, fetch, requests int64 }

type totals struct {
	ranks, cores, elapsed, supersteps int64
	work, sharedWork, h, _, _         int64
	emptySync, fullSync, probedH      int64
}

var (
	errNoRuntime = errors.New("the log has no start")
	errCutShort  = errors.New("the log of the supersteps is cut short: make room in the folder for temporary files")
)

func readLog(file io.Reader, detail Detail) (*Account, error) {
	log := bufio.NewReaderSize(file, 1<<16)
	account := &Account{lines: map[string]int{}, traced: detail >= Traffic}
	var body []int64
	site := ""
	for records := 0; ; records++ {
		var header [2]int64
		_, err := io.ReadFull(log, transport.Bytes(header[:]))
		switch kind, length := header[0], header[1]; {
		case records == 0 && kind != startRecord:
			return nil, errNoRuntime
		case records == 1 && errors.Is(err, io.EOF):
			return nil, ErrNoSupersteps
		case err != nil || length < 0 || length > transport.MaxMessage:
			return nil, errCutShort
		}
		body = append(body[:0], make([]int64, transport.Words(int(header[1])))...)
		content := transport.Bytes(body)[:header[1]]
		if _, err := io.ReadFull(log, content); err != nil {
			return nil, errCutShort
		}
		switch header[0] {
		case siteRecord:
			site = string(content)
		case superstepRecord:
			account.addSuperstep(site, transport.Values[note](content))
		case trafficRecord:
			account.addTraffic(transport.Values[traffic](content))
		case totalsRecord:
			account.setTotals(transport.Values[totals](content)[0])
			return account, nil
		}
	}
}
