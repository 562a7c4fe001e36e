package faultfs

import (
	"maps"
	"math/rand/v2"
	"path"
	"slices"
	"strings"
)

// Kill returns a copy of the disk as a killed process leaves it: everything that
// was written reads back, and what was not synced still is not.
func (d *Disk) Kill() *Disk {
	return &Disk{
		nodes: slices.Clone(d.nodes), live: maps.Clone(d.live), synced: maps.Clone(d.synced),
		pending: slices.Clone(d.pending), clock: d.clock,
	}
}

// PowerCut returns a copy of the disk that holds only what was synced.
func (d *Disk) PowerCut() *Disk {
	after := d.Kill()
	after.live, after.pending = maps.Clone(after.synced), nil
	for i := range after.nodes {
		n := &after.nodes[i]
		n.live, n.dirty = n.synced, n.synced
	}
	return after
}

// Tear is a PowerCut that a random part of the unsynced names and bytes
// survives, the bytes sometimes garbled.
func (d *Disk) Tear(random *rand.Rand) *Disk {
	after := d.Kill()
	after.persist(func(move) bool { return random.IntN(2) == 0 })
	for i := range after.nodes {
		if n := &after.nodes[i]; n.dirty != n.synced {
			n.synced = n.torn(random)
		}
	}
	return after.PowerCut()
}

func (n *node) torn(random *rand.Rand) string {
	stored := n.stored()
	cut := stored + random.IntN(len(n.dirty)-stored+1)
	switch random.IntN(5) {
	case 0:
		return n.synced
	case 1:
		return n.dirty
	case 2:
		return n.dirty[:cut]
	case 3: // a later block was written and an earlier one was not
		return n.dirty[:stored] + strings.Repeat("\x00", cut-stored) + n.dirty[cut:]
	}
	garbled := []byte(n.dirty)
	for i := cut; i < len(garbled); i++ {
		garbled[i] = byte(random.Uint32())
	}
	return string(garbled)
}

// Flush makes everything durable, as the passing of time does.
func (d *Disk) Flush() {
	d.persist(func(move) bool { return true })
	for i := range d.nodes {
		d.nodes[i].synced = d.nodes[i].dirty
	}
}

// persist makes the chosen moves durable, with the earlier ones that freed or
// filled their names.
func (d *Disk) persist(choose func(move) bool) {
	chosen := make([]bool, len(d.pending))
	needed := map[entry]bool{}
	for i, m := range slices.Backward(d.pending) {
		if chosen[i] = choose(m) || needed[m.from] || needed[m.to]; chosen[i] {
			needed[m.from], needed[m.to] = true, true
			delete(needed, entry{})
		}
	}
	var pending []move
	for i, m := range d.pending {
		if chosen[i] {
			m.apply(d.synced)
		} else {
			pending = append(pending, m)
		}
	}
	d.pending = pending
}

// Files returns what reads back: each file's content by its path, with forward
// slashes, and each folder as an empty content under a path that ends in a slash.
func (d *Disk) Files() map[string]string {
	folders := map[int][]entry{}
	for at := range d.live {
		folders[at.folder] = append(folders[at.folder], at)
	}
	files := make(map[string]string, len(d.live))
	var walk func(folder int, prefix string)
	walk = func(folder int, prefix string) {
		for _, at := range folders[folder] {
			id, name := d.live[at], path.Join(prefix, at.name)
			if d.nodes[id].mode.IsDir() {
				files[name+"/"] = ""
				walk(id, name)
			} else {
				files[name] = d.nodes[id].live
			}
		}
	}
	walk(0, "/")
	return files
}
