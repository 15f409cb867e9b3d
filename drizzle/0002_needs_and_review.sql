CREATE TABLE "ce_stray_attempt" (
	"conversation_id" text NOT NULL,
	"claim_id" uuid NOT NULL,
	"write_key" text NOT NULL,
	"result" json,
	"error" json,
	"created_at" timestamp with time zone DEFAULT now() NOT NULL,
	"dismissed_at" timestamp with time zone,
	CONSTRAINT "ce_stray_attempt_conversation_id_claim_id_pk" PRIMARY KEY("conversation_id","claim_id")
);
--> statement-breakpoint
ALTER TABLE "ce_config_version" ADD COLUMN "needs" jsonb DEFAULT '[]'::jsonb NOT NULL;--> statement-breakpoint
ALTER TABLE "ce_config_version" ADD COLUMN "needs_complete" boolean DEFAULT false NOT NULL;--> statement-breakpoint
ALTER TABLE "ce_conversation" ADD COLUMN "restored_turn" integer;--> statement-breakpoint
ALTER TABLE "ce_effect" ADD COLUMN "earlier_lease_until" timestamp with time zone;--> statement-breakpoint
ALTER TABLE "ce_effect" ADD COLUMN "reviewed" boolean DEFAULT false NOT NULL;--> statement-breakpoint
ALTER TABLE "ce_worker" ADD COLUMN "stopped" boolean DEFAULT false NOT NULL;--> statement-breakpoint
ALTER TABLE "ce_worker" ADD COLUMN "provides" jsonb DEFAULT '[]'::jsonb NOT NULL;--> statement-breakpoint
ALTER TABLE "ce_worker" ADD COLUMN "lacks" jsonb DEFAULT '[]'::jsonb NOT NULL;--> statement-breakpoint
ALTER TABLE "ce_stray_attempt" ADD CONSTRAINT "ce_stray_attempt_conversation_id_ce_conversation_conversation_id_fk" FOREIGN KEY ("conversation_id") REFERENCES "public"."ce_conversation"("conversation_id") ON DELETE cascade ON UPDATE no action;