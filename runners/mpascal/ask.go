package mpascal

// questions is a process's open questions to other ranks, and the last answer.
type questions struct {
	open   int
	answer []byte
}

// Serve declares the function with which this rank answers Ask.
func (m *Program) Serve(service func(request []byte) (answer []byte)) { m.service = service }

// Ask waits for a rank's answer to a request, which is not empty. Neither is counted or priced.
func (p *Process) Ask(rank int, request []byte) []byte {
	p.ask(rank, request)
	p.awaitAnswers()
	return p.questions.answer
}

func (p *Process) ask(rank int, request []byte) {
	if p.questions == nil {
		p.questions = new(questions)
	}
	p.questions.open++
	p.program.send(rank, header{kind: asking, process: p.id, rank: uint32(p.Self())}, request, bookkeeping)
}

func (p *Process) awaitAnswers() {
	for p.questions != nil && p.questions.open > 0 {
		p.wait(answer)
	}
}

func (m *Program) answer(h *header, request []byte) {
	var reply []byte
	if len(request) > 0 {
		reply = m.service(request)
	}
	m.send(int(h.rank), header{kind: answering, process: h.process}, reply, bookkeeping)
}

func (p *Process) hear(reply []byte) {
	p.questions.answer = append(p.questions.answer[:0], reply...)
	if p.questions.open--; p.questions.open == 0 {
		p.wake(answer)
	}
}
