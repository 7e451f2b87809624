(** Improper integrals over the support, and up to a point of it. *)

Require Import Infogap.Tactics Infogap.Calculus.

Notation integral S f y := (is_RInt_gen f (lower S) (upper S) y).

(** * Over the whole support *)

(** The proper integrals between points near the two ends come within d of the improper one. *)
Lemma approximates {F G} {f : R -> R} {y} d :
  is_RInt_gen f F G y -> 0 < d ->
  exists A B, F A /\ G B /\ forall a b, A a -> B b -> exists v, is_RInt f a b v /\ y - d < v < y + d.
Proof.
  intros converges positive.
  destruct (converges (fun v => y - d < v < y + d)) as [A B near_A near_B close].
  - apply (locally_interval _ y (y - d) (y + d)); simpl; auto; lra.
  - now exists A, B.
Qed.

Lemma nonnegative_between {S F G} {proper_F : ProperFilter F} {proper_G : ProperFilter G} (f : R -> R) m y :
  F (fun a => inside S a /\ a <= m) -> G (fun b => inside S b /\ m <= b) ->
  (forall t, inside S t -> 0 <= f t) -> is_RInt_gen f F G y -> 0 <= y.
Proof.
  intros before after nonnegative converges.
  apply Rnot_lt_le.
  intros negative.
  destruct (approximates (- y) converges) as (A & B & near_A & near_B & close); [lra |].
  destruct (filter_ex _ (filter_and _ _ near_A before)) as (a & in_A & a_in & a_before).
  destruct (filter_ex _ (filter_and _ _ near_B after)) as (b & in_B & b_in & b_after).
  destruct (close a b in_A in_B) as (v & proper & small).
  enough (0 <= v) by lra.
  apply (is_RInt_ge_0 f a b); auto; [lra |].
  intros x between.
  apply nonnegative, (inside_between a b); auto; lra.
Qed.

Lemma lower_at_most {S t} : inside S t -> lower S (fun x => inside S x /\ x <= t).
Proof.
  intros t_in.
  generalize (lower_below t_in).
  apply filter_imp.
  intros x [x_in before]; split; auto; lra.
Qed.

Lemma upper_at_least {S t} : inside S t -> upper S (fun x => inside S x /\ t <= x).
Proof.
  intros t_in.
  generalize (upper_above t_in).
  apply filter_imp.
  intros x [x_in after]; split; auto; lra.
Qed.

Lemma integral_combination {S} {f g : R -> R} {x y : R} k l (h : R -> R) (z : R) :
  integral S f x -> integral S g y ->
  (forall t, inside S t -> h t = k * f t + l * g t) -> z = k * x + l * y -> integral S h z.
Proof.
  intros first second same ->.
  apply (is_RInt_gen_ext (fun t => k * f t + l * g t)).
  - destruct (inhabited_support S) as [m m_in].
    apply (Filter_prod _ _ _ _ _ (lower_below m_in) (upper_above m_in)).
    intros a b [a_in _] [b_in _] t between.
    symmetry.
    apply same, (inside_hull a b); auto; simpl in between; lra.
  - apply (is_RInt_gen_plus (fun t => k * f t) (fun t => l * g t)).
    + now apply (is_RInt_gen_scal f).
    + now apply (is_RInt_gen_scal g).
Qed.

Lemma integral_respelt {S} {f : R -> R} {y : R} h : integral S f y -> (forall t, h t = f t) -> integral S h y.
Proof.
  intros value same.
  apply (integral_combination 1 0 _ _ value value); intros; rewrite ?same; ring.
Qed.

Lemma integral_sum {S} {f g : R -> R} {x y : R} k l :
  integral S f x -> integral S g y -> integral S (fun t => k * f t + l * g t) (k * x + l * y).
Proof.
  intros first second.
  now apply (integral_combination k l _ _ first second).
Qed.

Lemma integral_le {S} {f g : R -> R} {x y : R} :
  integral S f x -> integral S g y -> (forall t, inside S t -> f t <= g t) -> x <= y.
Proof.
  intros first second order.
  destruct (inhabited_support S) as [m m_in].
  enough (0 <= -1 * x + 1 * y) by lra.
  refine (nonnegative_between _ m _ (lower_at_most m_in)
    (upper_at_least m_in) _ (integral_sum _ _ first second)).
  intros t t_in.
  specialize (order t t_in).
  lra.
Qed.

(** * Tails: integrals from one end of the interval up to a point *)

Definition lower_tail S (f tail : R -> R) :=
  forall t, inside S t -> is_RInt_gen f (lower S) (at_point t) (tail t).
Definition upper_tail S (f tail : R -> R) :=
  forall t, inside S t -> is_RInt_gen f (at_point t) (upper S) (tail t).

(** For a tail from either end, since the orientation of an integral is only its sign. *)
Section Tail.
  Context {S : support} {F : (R -> Prop) -> Prop} {proper : ProperFilter F} {f tail : R -> R}.
  Hypothesis is_tail : forall t, inside S t -> is_RInt_gen f F (at_point t) (tail t).

  Lemma tail_grows s t (v : R) : inside S s -> inside S t -> is_RInt f s t v -> tail t = tail s + v.
  Proof.
    intros s_in t_in between.
    rewrite <- (is_RInt_gen_unique f (tail t) (is_tail t t_in)).
    apply (is_RInt_gen_unique f), (is_RInt_gen_Chasles f s (tail s) v); auto.
    now apply is_RInt_gen_at_point.
  Qed.

  Lemma fundamental_theorem : continuous_on S f -> derivative_on S tail f.
  Proof.
    intros continuous t t_in.
    assert (proper_integral : forall s, inside S s -> is_RInt f t s (RInt f t s)).
    { intros s s_in.
      apply (RInt_correct f), (ex_RInt_continuous f).
      intros z between.
      now apply continuous, (inside_hull t s). }
    apply is_derive_ext_loc with (fun s => tail t + RInt f t s).
    - generalize (inside_nearby t_in).
      apply filter_imp.
      intros s s_in.
      symmetry.
      apply tail_grows; auto.
    - replace (f t) with (0 + f t) by ring.
      apply (is_derive_plus (fun _ => tail t) (RInt f t)); [now auto_derive |].
      apply (is_derive_RInt f (RInt f t) t); [| now apply continuous].
      generalize (inside_nearby t_in).
      now apply filter_imp.
  Qed.

  Lemma tail_vanishes (near : R -> Prop) m d :
    F (fun a => inside S a /\ near a) -> inside S m -> 0 < d -> exists a, inside S a /\ near a /\
    - d < tail a < d.
  Proof.
    intros towards_end m_in positive.
    destruct (approximates d (is_tail m m_in) positive) as (A & B & near_A & at_m & close).
    destruct (filter_ex _ (filter_and _ _ near_A towards_end)) as (a & in_A & a_in & is_near).
    destruct (close a m in_A at_m) as (v & between & nearly_all).
    pose proof (tail_grows a m v a_in m_in between).
    exists a.
    parts; auto; lra.
  Qed.
End Tail.

Lemma upper_tail_reversed {S f tail} :
  upper_tail S f tail -> forall t, inside S t -> is_RInt_gen f (upper S) (at_point t) (- tail t).
Proof.
  intros is_tail t t_in.
  now apply (is_RInt_gen_swap f (tail t)), is_tail.
Qed.

Section Mass.
  Context {S : support} {f : R -> R} {mass : R}.
  Hypothesis whole : integral S f mass.
  Hypothesis nonnegative : forall t, inside S t -> 0 <= f t.

  Lemma proper_part a s t b (u v : R) :
    inside S a -> inside S b -> a <= s <= t -> t <= b -> is_RInt f s t u -> is_RInt f a b v -> u <= v.
  Proof.
    intros a_in b_in order last part all.
    assert (all_exists : ex_RInt f a b) by now exists v.
    assert (before : ex_RInt f a s) by (apply (ex_RInt_Chasles_1 f a s b); auto; lra).
    assert (after : ex_RInt f t b) by (apply (ex_RInt_Chasles_2 f a t b); auto; lra).
    assert (piece : forall x y, a <= x <= y -> y <= b -> ex_RInt f x y -> 0 <= RInt f x y).
    { intros x y first second integrable.
      apply RInt_ge_0; auto; [lra |].
      intros z between.
      apply nonnegative, (inside_between a b); auto; lra. }
    replace v with (RInt f a s + u + RInt f t b).
    - pose proof (piece a s ltac:(lra) ltac:(lra) before).
      pose proof (piece t b ltac:(lra) ltac:(lra) after).
      lra.
    - rewrite <- (is_RInt_unique f a b v all).
      symmetry.
      apply (is_RInt_unique f), (is_RInt_Chasles f a t b); [| now apply (RInt_correct f)].
      apply (is_RInt_Chasles f a s t); [now apply (RInt_correct f) | exact part].
  Qed.

  Lemma part_of_the_mass {F G} {proper_F : ProperFilter F} {proper_G : ProperFilter G} m (y : R) :
    F (fun s => inside S s /\ s <= m) -> G (fun t => inside S t /\ m <= t) -> is_RInt_gen f F G y ->
    0 <= y <= mass.
  Proof.
    intros before after part.
    split; [now apply (nonnegative_between f m y before after) |].
    apply Rnot_lt_le.
    intros more.
    destruct (approximates ((y - mass) / 2) part) as (A & B & near_A & near_B & close); [lra |].
    destruct (filter_ex _ (filter_and _ _ near_A before)) as (s & in_A & s_in & s_before).
    destruct (filter_ex _ (filter_and _ _ near_B after)) as (t & in_B & t_in & t_after).
    destruct (close s t in_A in_B) as (u & inner & large).
    destruct (approximates ((y - mass) / 2) whole) as (C & D & near_C & near_D & close_to_mass); [lra |].
    destruct (filter_ex _ (filter_and _ _ near_C (lower_below s_in))) as (a & in_C & a_in & a_before).
    destruct (filter_ex _ (filter_and _ _ near_D (upper_above t_in))) as (b & in_D & b_in & b_after).
    destruct (close_to_mass a b in_C in_D) as (v & outer & small).
    enough (u <= v) by lra.
    apply (proper_part a s t b); auto; lra.
  Qed.

  Lemma lower_tail_bounds {tail t} : lower_tail S f tail -> inside S t -> 0 <= tail t <= mass.
  Proof.
    intros is_tail t_in.
    refine (part_of_the_mass t _ (lower_at_most t_in) _ (is_tail t t_in)).
    split; auto; lra.
  Qed.

  Lemma upper_tail_bounds {tail t} : upper_tail S f tail -> inside S t -> 0 <= tail t <= mass.
  Proof.
    intros is_tail t_in.
    refine (part_of_the_mass t _ _ (upper_at_least t_in) (is_tail t t_in)).
    split; auto; lra.
  Qed.
End Mass.
