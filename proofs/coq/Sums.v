(** Sums over any number of classes. *)

Require Import Infogap.Tactics.

Lemma sum_le {K f g} : (forall j, (j < K)%nat -> f j <= g j) -> sum_below K f <= sum_below K g.
Proof.
  induction K as [| K shorter]; intros order; simpl; [lra |].
  apply Rplus_le_compat; auto.
Qed.

Lemma sum_same {K f} g : (forall j, (j < K)%nat -> f j = g j) -> sum_below K f = sum_below K g.
Proof.
  intros same.
  apply Rle_antisym; apply sum_le; intros j below; rewrite same; auto; lra.
Qed.

Lemma sum_combination {K h} k f l g :
  (forall j, h j = k * f j + l * g j) -> sum_below K h = k * sum_below K f + l * sum_below K g.
Proof.
  intros same.
  induction K as [| K shorter]; simpl; [| rewrite shorter, same]; ring.
Qed.

Lemma sum_multiple {K h} k f : (forall j, h j = k * f j) -> sum_below K h = k * sum_below K f.
Proof.
  intros same.
  rewrite (sum_combination k f 0 f); [| intros j; rewrite same]; ring.
Qed.

Lemma sum_exchange K N (f : nat -> nat -> R) :
  sum_below K (fun j => sum_below N (fun i => f j i)) = sum_below N (fun i => sum_below K (fun j => f j i)).
Proof.
  induction K as [| K shorter]; simpl.
  - rewrite (sum_multiple 0 (fun _ => 0)); intros; ring.
  - rewrite shorter; symmetry.
    rewrite (sum_combination 1 (fun i => sum_below K (fun j => f j i)) 1 (fun i => f K i)); intros; ring.
Qed.

(** The lead of one sum over another only grows, if no term falls behind. *)
Lemma sum_lead {n K f g} :
  (n <= K)%nat -> (forall j, (j < K)%nat -> f j <= g j) ->
  sum_below n g - sum_below n f <= sum_below K g - sum_below K f.
Proof.
  induction 1 as [| K fewer shorter]; intros order; simpl; [lra |].
  pose proof (order K ltac:(lia)).
  pose proof (shorter ltac:(auto)).
  lra.
Qed.

Definition distribution K (d : nat -> R) := (forall k, (k < K)%nat -> 0 <= d k) /\ sum_below K d = 1.

(** A mean is at least any floor under its terms. *)
Lemma floor_under_mean {K d cost} floor :
  distribution K d -> (forall k, (k < K)%nat -> floor <= cost k) ->
  floor <= sum_below K (fun k => d k * cost k).
Proof.
  intros [nonnegative mass] under.
  rewrite <- (Rmult_1_r floor), <- mass, <- (sum_multiple (h := fun k => d k * floor)) by (intros; ring).
  apply sum_le.
  intros k below.
  apply Rmult_le_compat_l; auto.
Qed.

Definition uniform (_ : nat) := 1 / 2.

Lemma uniform_distribution : distribution 2 uniform.
Proof.
  unfold uniform.
  split; intros; simpl; lra.
Qed.

(** For a witness with two classes that are alike. *)
Ltac two_alike := unfold evidence, risk_at, uniform; parts; intros; simpl in *; try lia; cases; lra.
