package infer

// matchISO is the quick way for the spelling that nearly all programs use.
func (f *fields) matchISO(text []byte) bool {
	const dateSize, clockSize = len("2006-01-02"), len("T15:04:05")
	if len(text) < dateSize || text[4] != '-' || text[7] != '-' {
		return false
	}
	f.year, f.month, f.day = pair(text, 0)*100+pair(text, 2), pair(text, 5), pair(text, 8)
	if f.year < 1 || f.month < 1 || f.month > 12 || f.day < 1 || !f.isRealDay() {
		return false
	}
	if text = text[dateSize:]; len(text) == 0 {
		return true
	}
	if len(text) < clockSize || text[0]|0x20 != 't' && text[0] != ' ' || text[3] != ':' || text[6] != ':' {
		return false
	}
	f.hour, f.minute, f.second = pair(text, 1), pair(text, 4), pair(text, 7)
	ok := uint(f.hour) < 24 && uint(f.minute) < 60 && uint(f.second) < 60
	if text = text[clockSize:]; ok && len(text) > 0 && (text[0] == '.' || text[0] == ',') {
		text, ok = f.matchDirective('n', text[1:])
	}
	if f.zoned = len(text) > 0; !ok || !f.zoned || len(text) == 1 && text[0]|0x20 == 'z' {
		return ok
	}
	text, ok = f.takeOffset(text)
	return ok && len(text) == 0
}

// pair reads two digits, or gives a number so far below zero that no sum makes up for it.
func pair(text []byte, at int) int {
	if !isDigit(text[at]) || !isDigit(text[at+1]) {
		return -1 << 20
	}
	return int(text[at]-'0')*10 + int(text[at+1]-'0')
}

func (f *fields) appendDate(to []byte) []byte {
	to = append(appendPair(appendPair(to, f.year/100), f.year%100), '-')
	return appendPair(append(appendPair(to, f.month), '-'), f.day)
}

func (f *fields) appendClock(to []byte) []byte {
	to = appendPair(append(appendPair(append(appendPair(to, f.hour), ':'), f.minute), ':'), f.second)
	if f.precision == 0 {
		return to
	}
	to = appendZeros(append(to, '.'), f.fractionSize)
	for at, rest := len(to)-1, f.fraction; rest > 0; at, rest = at-1, rest/10 {
		to[at] += byte(rest % 10)
	}
	return to[:len(to)-f.fractionSize+f.precision]
}

func appendPair(to []byte, n int) []byte { return append(to, byte('0'+n/10), byte('0'+n%10)) }
