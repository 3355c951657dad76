package demo

import (
	"bytes"
	"fmt"
	"math/rand/v2"
	"time"
)

// EventsTable is the table that Events are for.
const EventsTable = "visits"

// Events gives the visits of the last December as NDJSON. The last two do not fit, so that the quarantine has something to show.
func Events() []byte {
	const december = 31
	d, out := dice{rand.New(rand.NewPCG(2025, 12))}, new(bytes.Buffer)
	for today := day(days - december); today < days; today++ {
		demand := today.demand()
		visits := today.trade() * 2
		for i := range visits {
			c := categories[d.weighted(demand...)]
			at := today.date().Add(time.Duration(i*86400/visits+d.IntN(200)) * time.Second)
			fmt.Fprintf(out, `{"visited_at":%q,"sku":%q,"came_from":%q,"bought":%t}`+"\n", at.Format(time.DateTime),
				c.sku(min(d.IntN(len(c.products)), d.IntN(len(c.products)))), pick(d, "search", "search", "newsletter", "direct", "social"), d.oneIn(9))
		}
	}
	out.WriteString(`{"visited_at":"yesterday","sku":"TOY-101","came_from":"direct","bought":false}` + "\n")
	out.WriteString(`{"visited_at":"2025-12-31 23:59:00","sku":"TOY-101","campaign":"new year"}` + "\n")
	return out.Bytes()
}
