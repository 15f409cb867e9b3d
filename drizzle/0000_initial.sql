CREATE TABLE "ce_admin_action" (
	"action_id" bigserial PRIMARY KEY NOT NULL,
	"action" text NOT NULL,
	"credential" text NOT NULL,
	"operator" text,
	"target" text,
	"outcome" text DEFAULT 'started' NOT NULL,
	"detail" jsonb,
	"created_at" timestamp with time zone DEFAULT now() NOT NULL
);
--> statement-breakpoint
CREATE TABLE "ce_shared_key" (
	"purpose" text PRIMARY KEY NOT NULL,
	"key" text NOT NULL
);
--> statement-breakpoint
CREATE TABLE "ce_config" (
	"config_id" serial PRIMARY KEY NOT NULL,
	"config_type" text NOT NULL,
	"config_key" text NOT NULL,
	"config_value" text NOT NULL,
	"enabled" boolean DEFAULT true NOT NULL,
	"created_at" timestamp DEFAULT now() NOT NULL,
	CONSTRAINT "ce_config_config_type_config_key_unique" UNIQUE("config_type","config_key")
);
--> statement-breakpoint
CREATE TABLE "ce_config_active" (
	"only" boolean PRIMARY KEY DEFAULT true NOT NULL,
	"version" integer NOT NULL,
	"activated_at" timestamp with time zone DEFAULT now() NOT NULL,
	CONSTRAINT "ce_config_active_one_row" CHECK ("only")
);
--> statement-breakpoint
CREATE TABLE "ce_config_version" (
	"version" integer PRIMARY KEY NOT NULL,
	"hash" text NOT NULL,
	"rows" json NOT NULL,
	"note" text NOT NULL,
	"created_at" timestamp with time zone DEFAULT now() NOT NULL
);
--> statement-breakpoint
CREATE TABLE "ce_container_config" (
	"id" bigserial PRIMARY KEY NOT NULL,
	"intent_code" text NOT NULL,
	"state_code" text NOT NULL,
	"page_id" integer DEFAULT 0 NOT NULL,
	"section_id" integer DEFAULT 0 NOT NULL,
	"container_id" integer DEFAULT 0 NOT NULL,
	"input_param_name" text NOT NULL,
	"priority" integer DEFAULT 1 NOT NULL,
	"enabled" boolean DEFAULT true NOT NULL,
	"created_at" timestamp with time zone DEFAULT now() NOT NULL,
	"provider" text,
	"tool_code" text
);
--> statement-breakpoint
CREATE TABLE "ce_intent" (
	"intent_code" text PRIMARY KEY NOT NULL,
	"description" text DEFAULT '' NOT NULL,
	"priority" integer DEFAULT 100 NOT NULL,
	"enabled" boolean DEFAULT true NOT NULL,
	"display_name" text,
	"starter" text,
	"llm_hint" text,
	"created_at" timestamp with time zone DEFAULT now() NOT NULL
);
--> statement-breakpoint
CREATE TABLE "ce_intent_classifier" (
	"classifier_id" bigserial PRIMARY KEY NOT NULL,
	"intent_code" text NOT NULL,
	"state_code" text DEFAULT 'UNKNOWN' NOT NULL,
	"rule_type" text NOT NULL,
	"pattern" text NOT NULL,
	"priority" integer DEFAULT 100 NOT NULL,
	"enabled" boolean DEFAULT true,
	"description" text
);
--> statement-breakpoint
CREATE TABLE "ce_mcp_db_tool" (
	"tool_id" bigint PRIMARY KEY NOT NULL,
	"dialect" text DEFAULT 'POSTGRES' NOT NULL,
	"sql_template" text NOT NULL,
	"param_schema" jsonb DEFAULT '{}'::jsonb NOT NULL,
	"safe_mode" boolean DEFAULT true NOT NULL,
	"max_rows" integer DEFAULT 200 NOT NULL,
	"allowed_identifiers" jsonb,
	"created_at" timestamp with time zone DEFAULT now() NOT NULL
);
--> statement-breakpoint
CREATE TABLE "ce_mcp_planner" (
	"planner_id" bigserial PRIMARY KEY NOT NULL,
	"intent_code" text NOT NULL,
	"state_code" text NOT NULL,
	"system_prompt" text DEFAULT '' NOT NULL,
	"user_prompt" text DEFAULT '' NOT NULL,
	"enabled" boolean DEFAULT true NOT NULL,
	"created_at" timestamp with time zone DEFAULT now() NOT NULL,
	"plan" jsonb,
	CONSTRAINT "ce_mcp_planner_scope_not_blank" CHECK (btrim(intent_code) <> '' and btrim(state_code) <> '')
);
--> statement-breakpoint
CREATE TABLE "ce_mcp_tool" (
	"tool_id" bigserial PRIMARY KEY NOT NULL,
	"tool_code" text NOT NULL,
	"tool_group" text NOT NULL,
	"intent_code" text NOT NULL,
	"state_code" text NOT NULL,
	"enabled" boolean DEFAULT true NOT NULL,
	"description" text,
	"created_at" timestamp with time zone DEFAULT now() NOT NULL,
	"connection" text,
	"request" jsonb,
	"args_schema" jsonb,
	"result_mapping" jsonb,
	"safety" text,
	"needs_confirmation" boolean DEFAULT true NOT NULL,
	"execution_timeout_ms" integer,
	"retry_policy" jsonb,
	"approval_when" text,
	CONSTRAINT "ce_mcp_tool_tool_code_unique" UNIQUE("tool_code"),
	CONSTRAINT "ce_mcp_tool_scope_not_blank" CHECK (btrim(intent_code) <> '' and btrim(state_code) <> '')
);
--> statement-breakpoint
CREATE TABLE "ce_output_schema" (
	"schema_id" bigserial PRIMARY KEY NOT NULL,
	"intent_code" text NOT NULL,
	"state_code" text NOT NULL,
	"json_schema" jsonb NOT NULL,
	"description" text,
	"enabled" boolean DEFAULT true,
	"priority" integer DEFAULT 100 NOT NULL
);
--> statement-breakpoint
CREATE TABLE "ce_pending_action" (
	"pending_action_id" bigserial PRIMARY KEY NOT NULL,
	"intent_code" text NOT NULL,
	"state_code" text NOT NULL,
	"action_key" text NOT NULL,
	"bean_name" text NOT NULL,
	"method_names" text NOT NULL,
	"priority" integer DEFAULT 100 NOT NULL,
	"enabled" boolean DEFAULT true NOT NULL,
	"description" text,
	"created_at" timestamp with time zone DEFAULT now() NOT NULL,
	CONSTRAINT "ce_pending_action_scope_not_blank" CHECK (btrim(intent_code) <> '' and btrim(state_code) <> '')
);
--> statement-breakpoint
CREATE TABLE "ce_policy" (
	"policy_id" bigserial PRIMARY KEY NOT NULL,
	"rule_type" text NOT NULL,
	"pattern" text NOT NULL,
	"response_text" text NOT NULL,
	"priority" integer DEFAULT 10 NOT NULL,
	"enabled" boolean DEFAULT true NOT NULL,
	"description" text,
	"created_at" timestamp with time zone DEFAULT now() NOT NULL
);
--> statement-breakpoint
CREATE TABLE "ce_prompt_template" (
	"template_id" bigserial PRIMARY KEY NOT NULL,
	"intent_code" text NOT NULL,
	"state_code" text NOT NULL,
	"response_type" text NOT NULL,
	"system_prompt" text DEFAULT '' NOT NULL,
	"user_prompt" text DEFAULT '' NOT NULL,
	"temperature" numeric(3, 2) DEFAULT 0 NOT NULL,
	"interaction_mode" text,
	"interaction_contract" text,
	"enabled" boolean DEFAULT true NOT NULL,
	"created_at" timestamp with time zone DEFAULT now() NOT NULL,
	CONSTRAINT "ce_prompt_template_scope_not_blank" CHECK (btrim(intent_code) <> '' and btrim(state_code) <> '')
);
--> statement-breakpoint
CREATE TABLE "ce_response" (
	"response_id" bigserial PRIMARY KEY NOT NULL,
	"intent_code" text NOT NULL,
	"state_code" text NOT NULL,
	"output_format" text DEFAULT 'TEXT' NOT NULL,
	"response_type" text DEFAULT 'EXACT' NOT NULL,
	"exact_text" text,
	"derivation_hint" text,
	"json_schema" jsonb,
	"priority" integer DEFAULT 100 NOT NULL,
	"enabled" boolean DEFAULT true NOT NULL,
	"description" text,
	"created_at" timestamp with time zone DEFAULT now() NOT NULL,
	"locale" text,
	CONSTRAINT "ce_response_scope_not_blank" CHECK (btrim(intent_code) <> '' and btrim(state_code) <> '')
);
--> statement-breakpoint
CREATE TABLE "ce_rule" (
	"rule_id" bigserial PRIMARY KEY NOT NULL,
	"phase" text DEFAULT 'PRE_RESPONSE_RESOLUTION' NOT NULL,
	"intent_code" text NOT NULL,
	"state_code" text NOT NULL,
	"rule_type" text NOT NULL,
	"match_pattern" text NOT NULL,
	"action" text NOT NULL,
	"action_value" text,
	"priority" integer DEFAULT 100 NOT NULL,
	"enabled" boolean DEFAULT true NOT NULL,
	"description" text,
	"created_at" timestamp with time zone DEFAULT now() NOT NULL,
	CONSTRAINT "ce_rule_scope_not_blank" CHECK (btrim(intent_code) <> '' and btrim(state_code) <> '')
);
--> statement-breakpoint
CREATE TABLE "ce_verbose" (
	"verbose_id" bigserial PRIMARY KEY NOT NULL,
	"intent_code" text NOT NULL,
	"state_code" text NOT NULL,
	"step_match" text DEFAULT 'EXACT' NOT NULL,
	"step_value" text NOT NULL,
	"determinant" text NOT NULL,
	"rule_id" bigint,
	"tool_code" text,
	"message" text,
	"error_message" text,
	"priority" integer DEFAULT 100 NOT NULL,
	"enabled" boolean DEFAULT true NOT NULL,
	"created_at" timestamp with time zone DEFAULT now() NOT NULL,
	CONSTRAINT "ce_verbose_scope_not_blank" CHECK (btrim(intent_code) <> '' and btrim(state_code) <> '')
);
--> statement-breakpoint
CREATE TABLE "ce_mcp_user_feedback" (
	"feedback_id" bigserial PRIMARY KEY NOT NULL,
	"conversation_id" text NOT NULL,
	"feedback_type" varchar(32) NOT NULL,
	"message_id" text,
	"intent_code" text,
	"state_code" text,
	"user_query" text,
	"assistant_response" text,
	"mcp_tool_code" text,
	"captured_query_knowledge_count" integer DEFAULT 0 NOT NULL,
	"applied_query_knowledge_json" jsonb,
	"metadata_json" jsonb,
	"created_at" timestamp with time zone DEFAULT now() NOT NULL,
	"turn" integer NOT NULL
);
--> statement-breakpoint
CREATE TABLE "ce_outbox" (
	"conversation_id" text NOT NULL,
	"turn" integer NOT NULL,
	"status" text DEFAULT 'owed' NOT NULL,
	"due_at" timestamp with time zone DEFAULT now() NOT NULL,
	"attempts" integer DEFAULT 0 NOT NULL,
	"sent_at" timestamp with time zone,
	"last_error" text,
	CONSTRAINT "ce_outbox_conversation_id_turn_pk" PRIMARY KEY("conversation_id","turn")
);
--> statement-breakpoint
CREATE TABLE "ce_audit" (
	"audit_id" bigserial PRIMARY KEY NOT NULL,
	"conversation_id" text NOT NULL,
	"stage" text NOT NULL,
	"payload_json" jsonb NOT NULL,
	"created_at" timestamp with time zone DEFAULT now() NOT NULL,
	"turn" integer,
	"step" text,
	"event_key" text
);
--> statement-breakpoint
CREATE TABLE "ce_conversation" (
	"conversation_id" text PRIMARY KEY NOT NULL,
	"status" text DEFAULT 'RUNNING' NOT NULL,
	"intent_code" text DEFAULT 'UNKNOWN' NOT NULL,
	"state_code" text DEFAULT 'UNKNOWN' NOT NULL,
	"context_json" jsonb DEFAULT '{}'::jsonb NOT NULL,
	"input_params_json" jsonb DEFAULT '{}'::jsonb NOT NULL,
	"last_user_text" text,
	"last_assistant_json" jsonb,
	"created_at" timestamp with time zone DEFAULT now() NOT NULL,
	"updated_at" timestamp with time zone DEFAULT now() NOT NULL,
	"nonce" uuid DEFAULT gen_random_uuid() NOT NULL,
	"accepted" integer DEFAULT 0 NOT NULL,
	"turn" integer DEFAULT 0 NOT NULL,
	"answered_turn" integer DEFAULT 0 NOT NULL,
	"spoken_turn" integer DEFAULT 0 NOT NULL,
	"revision" integer DEFAULT 0 NOT NULL,
	"state_json" json,
	"digest" json,
	"expects_secret" boolean DEFAULT false NOT NULL,
	"wake_at" timestamp with time zone,
	"owner" text,
	"attention" jsonb
);
--> statement-breakpoint
CREATE TABLE "ce_conversation_history" (
	"history_id" bigserial PRIMARY KEY NOT NULL,
	"conversation_id" text NOT NULL,
	"user_input" text NOT NULL,
	"assistant_output" jsonb,
	"created_at" timestamp with time zone DEFAULT now() NOT NULL,
	"modified_at" timestamp with time zone DEFAULT now() NOT NULL,
	"turn" integer NOT NULL,
	"words" "tsvector" GENERATED ALWAYS AS (to_tsvector('english', left(user_input || ' ' || coalesce(assistant_output ->> 'value', ''), 40000))) STORED
);
--> statement-breakpoint
CREATE TABLE "ce_effect" (
	"conversation_id" text NOT NULL,
	"write_key" text NOT NULL,
	"tool" text NOT NULL,
	"safety" text NOT NULL,
	"args" json NOT NULL,
	"status" text NOT NULL,
	"claim_id" uuid,
	"turn" integer NOT NULL,
	"lease_until" timestamp with time zone,
	"maybe_sent" boolean DEFAULT false NOT NULL,
	"closed_turn" integer DEFAULT 0 NOT NULL,
	"result" json,
	"error" json,
	"created_at" timestamp with time zone DEFAULT now() NOT NULL,
	"updated_at" timestamp with time zone DEFAULT now() NOT NULL,
	CONSTRAINT "ce_effect_conversation_id_write_key_pk" PRIMARY KEY("conversation_id","write_key"),
	CONSTRAINT "ce_effect_status" CHECK (status in ('started', 'succeeded', 'failed', 'unknown'))
);
--> statement-breakpoint
CREATE TABLE "ce_inbox" (
	"conversation_id" text NOT NULL,
	"message_id" text NOT NULL,
	"turn" integer NOT NULL,
	"seen_turn" integer,
	"content_hash" text NOT NULL,
	"message" json NOT NULL,
	"input_params" json,
	"accepted_at" timestamp with time zone DEFAULT now() NOT NULL,
	"traceparent" text,
	"signal_at" timestamp with time zone DEFAULT now() + interval '2 seconds' NOT NULL,
	"signals" integer DEFAULT 0 NOT NULL,
	"pin" json,
	"journal" json,
	"audited" integer DEFAULT 0 NOT NULL,
	"timings" json,
	"save_ms" real,
	"reply" json,
	"answered_at" timestamp with time zone,
	CONSTRAINT "ce_inbox_conversation_id_message_id_pk" PRIMARY KEY("conversation_id","message_id")
);
--> statement-breakpoint
CREATE TABLE "ce_llm_call_log" (
	"llm_call_id" bigserial PRIMARY KEY NOT NULL,
	"conversation_id" text NOT NULL,
	"intent_code" text DEFAULT 'UNKNOWN' NOT NULL,
	"state_code" text DEFAULT 'UNKNOWN' NOT NULL,
	"provider" text NOT NULL,
	"model" text NOT NULL,
	"temperature" numeric(3, 2),
	"prompt_text" text NOT NULL,
	"user_context" text DEFAULT '' NOT NULL,
	"response_text" text,
	"success" boolean NOT NULL,
	"error_message" text,
	"created_at" timestamp with time zone DEFAULT now() NOT NULL,
	"turn" integer,
	"purpose" text,
	"prompt_tokens" integer,
	"completion_tokens" integer,
	"latency_ms" integer
);
--> statement-breakpoint
CREATE TABLE "ce_worker" (
	"worker_id" uuid PRIMARY KEY NOT NULL,
	"seen_at" timestamp with time zone DEFAULT now() NOT NULL
);
--> statement-breakpoint
ALTER TABLE "ce_config_active" ADD CONSTRAINT "ce_config_active_version_ce_config_version_version_fk" FOREIGN KEY ("version") REFERENCES "public"."ce_config_version"("version") ON DELETE no action ON UPDATE no action;--> statement-breakpoint
ALTER TABLE "ce_mcp_db_tool" ADD CONSTRAINT "ce_mcp_db_tool_tool_id_ce_mcp_tool_tool_id_fk" FOREIGN KEY ("tool_id") REFERENCES "public"."ce_mcp_tool"("tool_id") ON DELETE cascade ON UPDATE no action;--> statement-breakpoint
ALTER TABLE "ce_mcp_user_feedback" ADD CONSTRAINT "ce_mcp_user_feedback_conversation_id_ce_conversation_conversation_id_fk" FOREIGN KEY ("conversation_id") REFERENCES "public"."ce_conversation"("conversation_id") ON DELETE cascade ON UPDATE no action;--> statement-breakpoint
ALTER TABLE "ce_outbox" ADD CONSTRAINT "ce_outbox_conversation_id_ce_conversation_conversation_id_fk" FOREIGN KEY ("conversation_id") REFERENCES "public"."ce_conversation"("conversation_id") ON DELETE cascade ON UPDATE no action;--> statement-breakpoint
ALTER TABLE "ce_audit" ADD CONSTRAINT "ce_audit_conversation_id_ce_conversation_conversation_id_fk" FOREIGN KEY ("conversation_id") REFERENCES "public"."ce_conversation"("conversation_id") ON DELETE cascade ON UPDATE no action;--> statement-breakpoint
ALTER TABLE "ce_conversation_history" ADD CONSTRAINT "ce_conversation_history_conversation_id_ce_conversation_conversation_id_fk" FOREIGN KEY ("conversation_id") REFERENCES "public"."ce_conversation"("conversation_id") ON DELETE cascade ON UPDATE no action;--> statement-breakpoint
ALTER TABLE "ce_effect" ADD CONSTRAINT "ce_effect_conversation_id_ce_conversation_conversation_id_fk" FOREIGN KEY ("conversation_id") REFERENCES "public"."ce_conversation"("conversation_id") ON DELETE cascade ON UPDATE no action;--> statement-breakpoint
ALTER TABLE "ce_inbox" ADD CONSTRAINT "ce_inbox_conversation_id_ce_conversation_conversation_id_fk" FOREIGN KEY ("conversation_id") REFERENCES "public"."ce_conversation"("conversation_id") ON DELETE cascade ON UPDATE no action;--> statement-breakpoint
ALTER TABLE "ce_llm_call_log" ADD CONSTRAINT "ce_llm_call_log_conversation_id_ce_conversation_conversation_id_fk" FOREIGN KEY ("conversation_id") REFERENCES "public"."ce_conversation"("conversation_id") ON DELETE cascade ON UPDATE no action;--> statement-breakpoint
CREATE INDEX "ce_admin_action_target" ON "ce_admin_action" USING btree ("target","action_id") WHERE target is not null;--> statement-breakpoint
CREATE INDEX "ce_mcp_user_feedback_conversation" ON "ce_mcp_user_feedback" USING btree ("conversation_id");--> statement-breakpoint
CREATE INDEX "ce_outbox_due" ON "ce_outbox" USING btree ("due_at") WHERE status = 'owed';--> statement-breakpoint
CREATE INDEX "ce_outbox_owed" ON "ce_outbox" USING btree ("conversation_id","turn") WHERE status = 'owed';--> statement-breakpoint
CREATE INDEX "ce_audit_conversation" ON "ce_audit" USING btree ("conversation_id","audit_id");--> statement-breakpoint
CREATE UNIQUE INDEX "ce_audit_event_key" ON "ce_audit" USING btree ("conversation_id","event_key") WHERE event_key is not null;--> statement-breakpoint
CREATE INDEX "ce_conversation_wake" ON "ce_conversation" USING btree ("wake_at") WHERE wake_at is not null;--> statement-breakpoint
CREATE INDEX "ce_conversation_activity" ON "ce_conversation" USING btree ("updated_at","conversation_id");--> statement-breakpoint
CREATE INDEX "ce_conversation_attention" ON "ce_conversation" USING btree ("conversation_id") WHERE attention is not null;--> statement-breakpoint
CREATE UNIQUE INDEX "ce_conversation_history_turn" ON "ce_conversation_history" USING btree ("conversation_id","turn");--> statement-breakpoint
CREATE UNIQUE INDEX "ce_effect_one_unsettled" ON "ce_effect" USING btree ("conversation_id","tool") WHERE status in ('started', 'unknown');--> statement-breakpoint
CREATE UNIQUE INDEX "ce_inbox_turn" ON "ce_inbox" USING btree ("conversation_id","turn");--> statement-breakpoint
CREATE INDEX "ce_inbox_unanswered" ON "ce_inbox" USING btree ("signal_at") WHERE answered_at is null;--> statement-breakpoint
CREATE INDEX "ce_llm_call_log_conversation" ON "ce_llm_call_log" USING btree ("conversation_id");