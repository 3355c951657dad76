package demo

import (
	"bytes"
	"fmt"
)

const firstCustomer = 1001

// Each customer's label is one word from each list.
var (
	looks = []string{"Amber", "Blue", "Bright", "Copper", "Golden", "Green", "High", "Little", "Misty", "Old",
		"Quiet", "Red", "Silver", "Sunny", "Wild"}
	places = []string{"Acorn", "Anchor", "Bridge", "Canal", "Harbour", "Lantern", "Meadow", "Orchard", "Pebble", "Quay",
		"Summit", "Windmill"}
	trades = []struct{ word, segment string }{
		{"Stores", "Retail"}, {"Gifts", "Retail"}, {"Market", "Retail"}, {"Café", "Hospitality"}, {"Hotel", "Hospitality"},
		{"Campsite", "Hospitality"}, {"Studio", "Office"}, {"Works", "Office"}, {"School", "Education"}, {"Nursery", "Education"},
	}
	regions       = []string{"North", "South", "East", "West", "Central"}
	regionWeights = []int{24, 20, 12, 16, 28}

	customerCount = len(looks) * len(places) * len(trades)
)

func customersFile(d dice) file {
	var out bytes.Buffer
	for i, n := range d.Perm(customerCount) {
		look, place, trade := looks[n%len(looks)], places[n/len(looks)%len(places)], trades[n/len(looks)/len(places)]
		fmt.Fprintf(&out, `{"customer_id": %d, "customer": "%s %s %s", "segment": "%s", "region": "%s"}`+"\n",
			firstCustomer+i, look, place, trade.word, trade.segment, regions[d.weighted(regionWeights...)])
	}
	return file{"data/customers.ndjson", out.Bytes()}
}

// buyer picks the customer of an order. More have joined as time passes, and the earliest buy most.
func (d dice) buyer(elapsed int) int {
	joined := customerCount * (days + 2*elapsed) / (3 * days)
	return firstCustomer + d.IntN(1+d.IntN(joined))
}
