package xlsxout

import (
	"bytes"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"
)

const (
	excelDigits    = 15
	excelDecimals  = 30 // the most that a number format may show
	smallestNormal = 0x1p-1022
	dayInMillis    = 24 * 60 * 60 * 1000
)

// kind is how the values of a type become cells.
type kind struct {
	// value appends a cell's number, unless Excel cannot hold the text as one. It is nil for text.
	value     func(to, text []byte) ([]byte, bool)
	attribute string // marks the cell's type, if it is not a number
	format    string
	limit     string // why a value may be written as text
}

var (
	integerType = regexp.MustCompile(`^(U?(TINYINT|SMALLINT|INTEGER|BIGINT|HUGEINT)|BIGNUM)$`)
	decimalType = regexp.MustCompile(`^DECIMAL\(\d+, ?(\d+)\)$`)
	textType    = regexp.MustCompile(`(?s)^(VARCHAR( COLLATE \S+)?|UUID|JSON|ENUM\(.*\)|"?NULL"?)$`)

	timestampTypes = []string{"TIMESTAMP", "TIMESTAMP_S", "TIMESTAMP_MS", "TIMESTAMP_NS"}
	localTypes     = map[string]string{"TIMESTAMP WITH TIME ZONE": "TIMESTAMP", "TIMESTAMPTZ": "TIMESTAMP", "TIMESTAMPTZ_NS": "TIMESTAMP_NS"}

	// Excel takes 1900 for a leap year, so its days count from dayZero only after that February.
	dayZero  = time.Date(1899, time.December, 30, 0, 0, 0, 0, time.UTC)
	firstDay = time.Date(1900, time.March, 1, 0, 0, 0, 0, time.UTC)
	midnight = time.Date(0, time.January, 1, 0, 0, 0, 0, time.UTC)
)

func isZoned(columnType string) bool {
	return localTypes[columnType] != ""
}

func kindOf(columnType string) kind {
	const (
		digitLimit     = "Excel keeps 15 digits of a number"
		timestampLimit = "Excel holds times from 1900-03-01 to 9999-12-31, to the millisecond"
	)
	timestamp := kind{value: serial(time.DateTime, dayZero, firstDay), format: "yyyy-mm-dd hh:mm:ss", limit: timestampLimit}
	switch decimal := decimalType.FindStringSubmatch(columnType); {
	case textType.MatchString(columnType):
		return kind{}
	case columnType == "BOOLEAN":
		return kind{value: boolean, attribute: ` t="b"`}
	case integerType.MatchString(columnType):
		// With no format, Excel shows twelve digits or more in scientific notation.
		return kind{value: exactNumber, format: "0", limit: digitLimit}
	case decimal != nil:
		scale, _ := strconv.Atoi(decimal[1])
		format := strings.TrimSuffix("0."+strings.Repeat("0", min(scale, excelDecimals)), ".")
		return kind{value: exactNumber, format: format, limit: digitLimit}
	case columnType == "DOUBLE", columnType == "FLOAT":
		return kind{value: float, limit: "Excel has no NaN, infinity or number nearer to zero than 2.2e-308"}
	case columnType == "DATE":
		return kind{value: serial(time.DateOnly, dayZero, firstDay), format: "yyyy-mm-dd", limit: "Excel holds dates from 1900-03-01 to 9999-12-31"}
	case columnType == "TIME", columnType == "TIME_NS":
		return kind{value: serial(time.TimeOnly, midnight, midnight), format: "hh:mm:ss", limit: "Excel holds times before 24:00, to the millisecond"}
	case slices.Contains(timestampTypes, columnType):
		return timestamp
	case isZoned(columnType):
		timestamp.limit += ", and not the hour that repeats when clocks go back"
		return timestamp
	}
	return kind{limit: "Excel has no cells of this type"}
}

func boolean(to, text []byte) ([]byte, bool) {
	if string(text) == "true" {
		return append(to, '1'), true
	}
	return append(to, '0'), true
}

// exactNumber counts the zeros that end a whole number, or one long identifier in ten would differ
// in type from its neighbours.
func exactNumber(to, text []byte) ([]byte, bool) {
	if len(text) <= excelDigits {
		return append(to, text...), true
	}
	whole, fraction, _ := bytes.Cut(text, []byte("."))
	whole, fraction = bytes.TrimLeft(whole, "-0"), bytes.TrimRight(fraction, "0")
	if len(whole) == 0 {
		fraction = bytes.TrimLeft(fraction, "0")
	}
	return append(to, text...), len(whole)+len(fraction) <= excelDigits
}

// float keeps DuckDB's spelling, which is the shortest that reads back as the same number.
func float(to, text []byte) ([]byte, bool) {
	if bytes.IndexByte(text, 'e') < 0 {
		return append(to, text...), bytes.IndexByte(text, 'n') < 0 // as in nan and inf
	}
	value, err := strconv.ParseFloat(string(text), 64)
	return append(to, text...), err == nil && math.Abs(value) >= smallestNormal
}

// serial gives a date or time as the days since an origin.
func serial(layout string, origin, earliest time.Time) func(to, text []byte) ([]byte, bool) {
	return func(to, text []byte) ([]byte, bool) {
		moment, err := time.Parse(layout, string(text))
		if err != nil || moment.Before(earliest) || moment.Nanosecond()%int(time.Millisecond) != 0 {
			return to, false
		}
		days := float64(moment.UnixMilli()-origin.UnixMilli()) / dayInMillis
		return strconv.AppendFloat(to, days, 'f', -1, 64), true
	}
}
