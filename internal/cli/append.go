package cli

import "github.com/spf13/cobra"

func (a *app) appendCommand() *cobra.Command { return &cobra.Command{Use: "append", Hidden: true} }
