package jsonc

import (
	"bytes"
	"slices"

	"github.com/tailscale/hujson"
)

// container is an object or an array, seen as a row of items with space and comments
// between them. hujson's own Patch drops neighbouring comments and lays nothing out.
type container struct {
	value   hujson.ValueTrimmed
	items   []item
	closing *hujson.Extra
}

// item is a member or an element. The last one's value has a non-nil AfterExtra
// exactly when a trailing comma follows it.
type item struct {
	lead  *hujson.Extra
	value *hujson.Value
}

func asContainer(value *hujson.Value) (container, bool) {
	c := container{value: value.Value}
	switch composite := value.Value.(type) {
	case *hujson.Object:
		c.closing = &composite.AfterExtra
		for i := range composite.Members {
			member := &composite.Members[i]
			c.items = append(c.items, item{&member.Name.BeforeExtra, &member.Value})
		}
	case *hujson.Array:
		c.closing = &composite.AfterExtra
		for i := range composite.Elements {
			element := &composite.Elements[i]
			c.items = append(c.items, item{&element.BeforeExtra, element})
		}
	}
	return c, c.closing != nil
}

// append adds value on a line of its own, after any comment on the item before.
func (c container) append(key string, value hujson.Value, line, closingLine hujson.Extra) {
	comments := trimEnd(*c.closing)
	lead := slices.Concat(comments, line)
	if *c.closing = (*c.closing)[len(comments):]; !bytes.ContainsRune(*c.closing, '\n') {
		*c.closing = closingLine
	}
	if len(c.items) > 0 && c.items[len(c.items)-1].value.AfterExtra != nil {
		value.AfterExtra = hujson.Extra{}
	}
	switch composite := c.value.(type) {
	case *hujson.Object:
		value.BeforeExtra = hujson.Extra(" ")
		name := hujson.Value{BeforeExtra: lead, Value: hujson.String(key)}
		composite.Members = append(composite.Members, hujson.ObjectMember{Name: name, Value: value})
	case *hujson.Array:
		value.BeforeExtra = lead
		composite.Elements = append(composite.Elements, value)
	}
}

func (c container) remove(value *hujson.Value) {
	at := slices.IndexFunc(c.items, func(i item) bool { return i.value == value })
	isLast := at == len(c.items)-1
	next := c.closing
	if !isLast {
		next = c.items[at+1].lead
	}
	*next = keepComments(*c.items[at].lead, keepComments(value.AfterExtra, *next))
	switch {
	case len(c.items) == 1 && isBlank(*next):
		*next = nil
	case isLast && at > 0 && value.AfterExtra == nil:
		before := c.items[at-1].value
		*next, before.AfterExtra = keepComments(before.AfterExtra, *next), nil
	case isLast && at > 0:
		before := c.items[at-1].value
		before.AfterExtra = append(hujson.Extra{}, before.AfterExtra...)
	}
	switch composite := c.value.(type) {
	case *hujson.Object:
		composite.Members = slices.Delete(composite.Members, at, at+1)
	case *hujson.Array:
		composite.Elements = slices.Delete(composite.Elements, at, at+1)
	}
}

// keepComments puts the comments of a vanishing gap ahead of the one that follows it.
func keepComments(gap, next hujson.Extra) hujson.Extra {
	switch {
	case isBlank(gap):
		return next
	case bytes.HasPrefix(bytes.TrimLeft(next, " \t\r"), []byte("\n")):
		return slices.Concat(trimEnd(gap), next)
	default:
		return slices.Concat(gap, next) // The gap's own line end may be closing a comment.
	}
}

func trimEnd(gap hujson.Extra) hujson.Extra { return bytes.TrimRight(gap, " \t\r\n") }

func isBlank(gap hujson.Extra) bool { return len(trimEnd(gap)) == 0 }
