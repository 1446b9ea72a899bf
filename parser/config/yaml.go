package config

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"
)

func (s *settings) readYAML(text []byte) error {
	var document yaml.Node
	if err := yaml.NewDecoder(bytes.NewReader(text)).Decode(&document); errors.Is(err, io.EOF) {
		return errNoMapping
	} else if err != nil {
		return fmt.Errorf("its settings were left out (%w)", err)
	}
	if len(document.Content) == 0 || document.Content[0].Kind != yaml.MappingNode {
		return errNoMapping
	}
	return s.addYAML("", document.Content[0], 0)
}

func resolve(node *yaml.Node) *yaml.Node {
	if node.Kind == yaml.AliasNode {
		return node.Alias
	}
	return node
}

// addYAML adds what a node holds under a name. A list of mappings, such as one of callbacks, is numbered.
func (s *settings) addYAML(name string, node *yaml.Node, depth int) error {
	isMapping := func(n *yaml.Node) bool { return resolve(n).Kind == yaml.MappingNode }
	switch node = resolve(node); {
	case node.Kind == yaml.MappingNode:
		return s.addMapping(name, node, depth)
	case node.Kind == yaml.SequenceNode && slices.ContainsFunc(node.Content, isMapping):
		for i, item := range node.Content {
			if err := s.addChild(name, fmt.Sprint(i), item, depth); err != nil {
				return err
			}
		}
	case node.Kind == yaml.SequenceNode:
		var list strings.Builder
		writeList(&list, node)
		s.SetHyperparameter(name, shorten(list.String()))
	case node.ShortTag() != "!!null":
		s.SetHyperparameter(name, shorten(node.Value))
	}
	return nil
}

func (s *settings) addChild(prefix, key string, node *yaml.Node, depth int) error {
	name, err := s.enter(prefix, key, depth)
	if err != nil {
		return err
	}
	return s.addYAML(name, node, depth+1)
}

// addMapping adds merged mappings first, so that the mapping's own keys replace theirs.
func (s *settings) addMapping(name string, node *yaml.Node, depth int) error {
	for _, merging := range []bool{true, false} {
		for pair := range slices.Chunk(node.Content, 2) {
			var err error
			switch isMerge := pair[0].ShortTag() == "!!merge"; {
			case isMerge != merging:
			case isMerge:
				err = s.merge(name, resolve(pair[1]), depth)
			default:
				err = s.addChild(name, resolve(pair[0]).Value, pair[1], depth)
			}
			if err != nil {
				return err
			}
		}
	}
	return nil
}

// merge adds one mapping, or a list of them of which the earlier win.
func (s *settings) merge(name string, node *yaml.Node, depth int) error {
	merged := []*yaml.Node{node}
	if node.Kind == yaml.SequenceNode {
		merged = node.Content
	}
	for _, mapping := range slices.Backward(merged) {
		_, err := s.enter(name, "", depth)
		if mapping = resolve(mapping); err == nil && mapping.Kind == yaml.MappingNode {
			err = s.addMapping(name, mapping, depth+1)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// writeList writes a list on one line, as far as it will be shown. That also ends a list that holds itself.
func writeList(to *strings.Builder, list *yaml.Node) {
	to.WriteByte('[')
	for i, item := range list.Content {
		if to.Len() > maxValue {
			return
		}
		if i > 0 {
			to.WriteString(", ")
		}
		if item = resolve(item); item.Kind == yaml.ScalarNode {
			to.WriteString(shorten(item.Value))
		} else {
			writeList(to, item)
		}
	}
	to.WriteByte(']')
}
