package cli

import "github.com/spf13/cobra"

func (a *app) tableCommand() *cobra.Command { return &cobra.Command{Use: "table", Hidden: true} }
